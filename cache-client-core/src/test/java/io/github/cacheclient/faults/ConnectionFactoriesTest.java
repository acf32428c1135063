package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.RedisServer;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.internal.HostAndPort;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import java.lang.reflect.Proxy;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.Lifecycle;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.context.support.SimpleThreadScope;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Which connection factories are served, how they are followed, and which are refused. */
class ConnectionFactoriesTest extends FaultTest {
    private static final int DEFAULT_PORT = 6379;

    private final RedisServer redis = own(RedisServer.start());

    /** It stands in for the default address, which a misread factory gives, and where someone's own Redis may be. */
    private final RedisServer decoy = own(RedisServer.start());

    private final ClientResources resources = ClientResources.builder()
            .socketAddressResolver(MappingSocketAddressResolver.create((HostAndPort address) ->
                    address.getPort() == DEFAULT_PORT ? HostAndPort.of(decoy.host(), decoy.port()) : address))
            .build();

    ConnectionFactoriesTest() {
        own(() -> resources.shutdown(0, 1, TimeUnit.SECONDS).await());
        assertThat(resources.socketAddressResolver().resolve(RedisURI.create("localhost", DEFAULT_PORT)))
                .asString()
                .endsWith(":" + decoy.port());
    }

    @Test
    void refusesASubclassThatChoosesItsConnections() {
        assertRefused(started(new Routing(at(redis.port()), settings().build())), "Routing", "getConnection()");
    }

    @Test
    void refusesAJedisSubclassThatChoosesItsDatabase() {
        JedisConnectionFactory factory = new JedisConnectionFactory(at(redis.port())) {
            @Override
            public int getDatabase() {
                return Thread.currentThread().isDaemon() ? 0 : 1;
            }
        };

        assertRefused(factory, factory.getClass().getName(), "getDatabase()");
    }

    @Test
    void refusesAFactoryThatDelegates() {
        RedisConnectionFactory delegate = lettuce(at(redis.port()));
        var factory = (RedisConnectionFactory) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RedisConnectionFactory.class},
                (proxy, method, arguments) -> method.invoke(delegate, arguments));

        assertRefused(factory, factory.getClass().getName(), "not Lettuce's");
    }

    @Test
    void refusesAProxyWithATargetForEachThread() {
        RedisConnectionFactory factory = scoped("thread", new SimpleThreadScope(), () -> lettuce(at(redis.port())));

        assertRefused(factory, "LettuceConnectionFactory", "may vary by thread");
    }

    @Test
    void refusesARoutingFactoryBehindAPlainProxy() {
        assertRefused(proxy(started(new Routing(at(redis.port()), settings().build()))), "Routing", "getConnection()");
    }

    @Test
    void callsAFactoryThatIsVouchedFor() {
        Routing factory = started(new Routing(at(redis.port()), settings().build()));

        app(factory, builder -> builder.useTemplate(true)).cache(1, "row");

        assertThat(factory.called).isTrue();
        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(1L);
    }

    @Test
    void refusesToBorrowConnectionsThatReadFromReplicas() {
        var factory = started(new LettuceConnectionFactory(
                at(redis.port()),
                settings().readFrom(ReadFrom.REPLICA_PREFERRED).build()));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> app(factory, builder -> builder.useTemplate(true)))
                .withMessageContaining("readFrom");
    }

    @ParameterizedTest
    @EnumSource
    void findsTheServersOfARefreshableFactory(Topology topology) {
        Deployment servers = own(Deployment.start(topology));

        localApp(scoped("refresh", new RefreshScope(), () -> lettuce(servers.configuration())))
                .cacheLocally(1, "row");

        assertThat(servers.onKey("EXISTS", 1)).isEqualTo(1L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void followsARefreshToAnotherServerOrDatabase(boolean sameServer) {
        RedisServer next = sameServer ? redis : own(RedisServer.start());
        AtomicReference<RedisConfiguration> configured = new AtomicReference<>(at(redis.port()));
        if (sameServer) {
            var third = at(redis.port());
            third.setDatabase(3);
            configured.set(third);
        }
        RefreshScope scope = new RefreshScope();
        App app = localApp(scoped("refresh", scope, () -> lettuce(configured.get())));
        app.cacheLocally(1, "old");

        configured.set(at(next.port()));
        scope.refresh();

        app.awaitUsing(next);
        assertThat(app.read(1, "new")).isEqualTo("new");
        if (!sameServer) {
            eventually().until(() -> clients(redis) == 0);
        }
    }

    @Test
    void servesJedisBehindAProxy() {
        app(proxy(Driver.JEDIS.factory(at(redis.port()))), PATIENT).cache(1, "row");
    }

    @Test
    void servesALazilyInjectedFactory() {
        var context = own(new AnnotationConfigApplicationContext());
        context.registerBean(LettuceConnectionFactory.class, () -> lettuce(at(redis.port())));
        context.registerBean(LazyUser.class);
        context.refresh();

        localApp(context.getBean(LazyUser.class).factory).cacheLocally(1, "row");
    }

    @Test
    void servesASpy() {
        localApp(Mockito.spy(lettuce(at(redis.port())))).cacheLocally(1, "row");
    }

    @Test
    void loadsEverythingWithAMock() {
        RedisConnectionFactory mock = Mockito.mock(RedisConnectionFactory.class);
        CacheClient client =
                own(CacheClient.builder(new StringRedisTemplate(mock)).build());

        assertThat(client.region("shop:", String.class).get(1, id -> "row")).isEqualTo("row");
    }

    @Test
    void usesTheClientThatASubclassCreates() {
        var factory = new LettuceConnectionFactory(at(DEFAULT_PORT), settings().build()) {
            @Override
            protected AbstractRedisClient createClient() {
                return RedisClient.create(resources, RedisURI.create(redis.host(), redis.port()));
            }
        };

        app(started(factory), PATIENT).cache(1, "row");

        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(1L);
    }

    @Test
    void findsTheMasterOfAStaticMasterReplicaFactory() {
        localApp(lettuce(new RedisStaticMasterReplicaConfiguration(redis.host(), redis.port())))
                .cacheLocally(1, "row");

        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(1L);
    }

    @Test
    void callsAFactoryWhoseServersCannotBeRead() {
        var factory = lettuce(new RedisStaticMasterReplicaConfiguration(redis.host(), redis.port()));
        new DirectFieldAccessor(factory).setPropertyValue("configuration", null);

        app(factory, PATIENT).cache(1, "row");

        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(1L);
    }

    @Test
    void closesItsConnectionsWhileTheFactoryIsStopped() {
        LettuceConnectionFactory factory = stoppable();
        App app = app(factory, PATIENT);
        app.cache(1, "row");

        ((Lifecycle) factory).stop();
        eventually().until(() -> clients(redis) == 0);
        assertThat(app.read(2, "loaded")).isEqualTo("loaded");

        ((Lifecycle) factory).start();
        app.cache(3, "row");
    }

    @Test
    void deliversAnEvictionMadeLongAfterTheFactoryHasStopped() {
        LettuceConnectionFactory factory = stoppable();
        App app = app(factory, PATIENT);
        app.cache(1, "row");
        ((Lifecycle) factory).stop();
        app.awaitOutage();

        app.texts.evict(1);

        eventually().until(() -> redis.call("EXISTS", "shop:1").equals(0L));
    }

    private void assertRefused(RedisConnectionFactory factory, String className, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> own(
                        CacheClient.builder(new StringRedisTemplate(factory)).build()))
                .withMessageContainingAll(className, reason, "cache-client.use-template");
    }

    /** Only our own Lettuce connections have a local tier, so a local hit shows that they are in use. */
    private App localApp(RedisConnectionFactory factory) {
        return app(factory, with(PATIENT, RegionSettings.defaults().withLocalTier()));
    }

    private LettuceClientConfigurationBuilder settings() {
        return Driver.lettuceSettings().clientResources(resources);
    }

    private LettuceConnectionFactory lettuce(RedisConfiguration servers) {
        return started(new LettuceConnectionFactory(servers, settings().build()));
    }

    private <T extends LettuceConnectionFactory> T started(T factory) {
        factory.afterPropertiesSet();
        return factory;
    }

    /** Spring's own factory can be stopped from Boot 3 on. */
    private LettuceConnectionFactory stoppable() {
        return Lifecycle.class.isAssignableFrom(LettuceConnectionFactory.class)
                ? lettuce(at(redis.port()))
                : started(new Stoppable(at(redis.port()), settings().build()));
    }

    private static RedisConnectionFactory proxy(RedisConnectionFactory target) {
        return (RedisConnectionFactory) new ProxyFactory(target).getProxy();
    }

    /** Returns the class-based proxy that Spring injects for a bean of this scope. */
    private RedisConnectionFactory scoped(
            String name, SimpleThreadScope scope, Supplier<LettuceConnectionFactory> factory) {
        GenericApplicationContext context = own(new GenericApplicationContext());
        context.getBeanFactory().registerScope(name, scope);
        var target = new BeanDefinitionHolder(
                new RootBeanDefinition(LettuceConnectionFactory.class, name, factory), "redis");
        context.registerBeanDefinition(
                "redis",
                ScopedProxyUtils.createScopedProxy(target, context, true).getBeanDefinition());
        context.refresh();
        return context.getBean("redis", RedisConnectionFactory.class);
    }

    /** How many clients a server has, besides the one that asks. */
    private static int clients(RedisServer server) {
        return Integer.parseInt(server.info("connected_clients")) - 1;
    }

    /** Like Spring Cloud's scope, it holds one bean for all threads until it is refreshed. */
    private static final class RefreshScope extends SimpleThreadScope {
        private Object bean;

        @Override
        public synchronized Object get(String name, ObjectFactory<?> factory) {
            if (bean == null) {
                bean = factory.getObject();
            }
            return bean;
        }

        @Override
        public void registerDestructionCallback(String name, Runnable callback) {}

        synchronized void refresh() {
            bean = null;
        }
    }

    private static final class Routing extends LettuceConnectionFactory {
        volatile boolean called;

        Routing(RedisConfiguration servers, LettuceClientConfiguration settings) {
            super(servers, settings);
        }

        @Override
        public RedisConnection getConnection() {
            called = true;
            return super.getConnection();
        }
    }

    private static final class Stoppable extends LettuceConnectionFactory implements Lifecycle {
        private volatile boolean running = true;

        Stoppable(RedisConfiguration servers, LettuceClientConfiguration settings) {
            super(servers, settings);
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }

    static final class LazyUser {
        final LettuceConnectionFactory factory;

        LazyUser(@Lazy LettuceConnectionFactory factory) {
            this.factory = factory;
        }
    }
}
