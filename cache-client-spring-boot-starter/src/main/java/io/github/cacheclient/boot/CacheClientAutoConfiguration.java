package io.github.cacheclient.boot;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.TtlJitter;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Provides the bean {@code cacheClient} and its parts. Each backs off for a bean of the same type. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration"
        })
@Import(ClassPathGuard.class)
public final class CacheClientAutoConfiguration {
    private final ClientSettings settings;
    private final ListableBeanFactory beans;
    private final CacheNames cacheNames;
    private volatile boolean separateRedisUsed;

    CacheClientAutoConfiguration(ConfigurableEnvironment environment, ListableBeanFactory beans) {
        this.settings = StrictBinder.bind(environment);
        this.beans = beans;
        this.cacheNames = new CacheNames(beans, environment);
    }

    @Bean
    @Lazy(false) // A bad setting must stop start-up under spring.main.lazy-initialization too.
    @ConditionalOnMissingBean(value = CacheClient.class, name = "cacheClient")
    CacheClient cacheClient(CacheClientBuilder cacheClientBuilder) {
        return cacheClientBuilder.build();
    }

    /** The same while a hand-written class still has the name. Taking it would silently remove that bean. */
    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean
    CacheClient starterCacheClient(CacheClientBuilder cacheClientBuilder) {
        return cacheClientBuilder.build();
    }

    /** Has the properties and the beans applied. Each bean that asks gets a builder of its own, which it may change. */
    @Bean
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    @ConditionalOnMissingBean
    CacheClientBuilder cacheClientBuilder(
            ObjectProvider<CacheClientConnection> connection,
            CacheCodec codec,
            RebuildExecutor rebuildExecutor,
            LockHelper lockHelper,
            TtlJitter ttlJitter,
            ObjectProvider<KeyScope> keyScope,
            ObjectProvider<TaskDecorator> taskDecorator,
            ObjectProvider<CacheClientBuilder.LoadObserver> loadObserver,
            StartupReport report) {
        CacheClientBuilder builder =
                usesRedis() ? CacheClient.builder(templateOf(connection.getObject())) : CacheClient.disabledBuilder();
        builder.codec(codec)
                .rebuildExecutor(rebuildExecutor)
                .lockHelper(lockHelper)
                .ttlJitter(ttlJitter);
        keyScope.ifAvailable(builder::keyScope);
        taskDecorator.ifUnique(builder::taskDecorator);
        loadObserver.ifAvailable(builder::loadObserver);
        settings.applyTo(builder, cacheNames::resolve);
        report.builderTaken();
        return builder;
    }

    /** Is null while the client is disabled. It is lazy, since an application's own client may not need it. */
    @Bean
    @Lazy
    @ConditionalOnMissingBean
    @Nullable
    CacheClientConnection cacheClientConnection(
            ObjectProvider<StringRedisTemplate> stringRedisTemplate, ObjectProvider<RedisConnectionFactory> factory) {
        CacheClientProperties.Redis separate = settings.properties().redis();
        if (!usesRedis()) {
            return null;
        }
        if (separate != null) {
            separateRedisUsed = true;
            return CacheClientConnection.owning(SeparateRedis.factory(separate));
        }
        return CacheClientConnection.sharing(
                stringRedisTemplate.getIfAvailable(() -> new StringRedisTemplate(factory.getObject())));
    }

    private StringRedisTemplate templateOf(CacheClientConnection connection) {
        if (settings.properties().redis() != null && !separateRedisUsed) {
            throw new BadSettingException("cache-client.redis would be ignored, because the application has a"
                    + " CacheClientConnection bean: remove one of the two");
        }
        return connection.template();
    }

    /** A test slice that has no connection of Boot's must not reach a Redis that the application's settings name. */
    private boolean usesRedis() {
        return settings.enabled() && (!hasBean(TestSlice.class) || hasBean(RedisConnectionFactory.class));
    }

    private boolean hasBean(Class<?> type) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false).length > 0;
    }

    @Bean
    WriteBackDrain cacheClientWriteBackDrain() {
        return new WriteBackDrain(beans);
    }

    @Bean
    StartupReport cacheClientStartupReport() {
        return new StartupReport(settings, beans);
    }

    @Bean
    @ConditionalOnMissingBean
    CacheCodec cacheClientCodec() {
        return Boolean.TRUE.equals(settings.properties().interop()) ? CacheCodec.hutool() : CacheCodec.jackson();
    }

    @Bean
    @ConditionalOnMissingBean
    RebuildExecutor cacheClientRebuildExecutor() {
        return RebuildExecutor.bounded();
    }

    @Bean
    @ConditionalOnMissingBean
    LockHelper cacheClientLockHelper() {
        return LockHelper.setNx();
    }

    @Bean
    @ConditionalOnMissingBean
    TtlJitter cacheClientTtlJitter() {
        return TtlJitter.uniform();
    }

    @Bean
    static TransactionManagerWatcher cacheClientTransactionManagerWatcher() {
        return new TransactionManagerWatcher();
    }
}
