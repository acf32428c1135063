package io.github.cacheclient.boot;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.TtlJitter;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import javax.annotation.Resource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.context.Lifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.TaskDecorator;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.StringRedisSerializer;

class AutoConfigurationTest {
    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContextRunner application = Applications.on(redis);

    @Test
    void theBeanCachesWithTheRegionsTtlWithoutActuatorOrMicrometer() {
        application
                .withClassLoader(new FilteredClassLoader(
                        "io.micrometer", "org.springframework.boot.actuate", "org.springframework.boot.health"))
                .withPropertyValues("cache-client.regions.shop.key-prefix=auto:", "cache-client.regions.shop.ttl=10m")
                .run(context -> {
                    CacheClient client = context.getBean("cacheClient", CacheClient.class);

                    assertThat(client.queryWithMutex("auto:", 1, String.class, id -> "first"))
                            .isEqualTo("first");
                    assertThat(client.queryWithMutex("auto:", 1, String.class, id -> "second"))
                            .isEqualTo("first");
                    assertThat((Long) redis.callOnceStored("TTL", "auto:1")).isBetween(400L, 600L);
                    assertThat(context)
                            .doesNotHaveBean("cacheClientMeters")
                            .doesNotHaveBean("cacheClientHealthIndicator");
                });
    }

    @Test
    void anApplicationsOwnPartsReplaceTheDefaults() {
        Set<String> used = ConcurrentHashMap.newKeySet();
        application
                .withBean(CacheCodec.class, () -> new CacheCodec() {
                    @Override
                    @SuppressWarnings("unchecked")
                    public <V> Binding<V> bind(Type type) {
                        return new Binding<>() {
                            @Override
                            public byte[] encode(V value) {
                                used.add("codec");
                                return value.toString().getBytes(UTF_8);
                            }

                            @Override
                            public V decode(byte[] json, int offset, int length) {
                                return (V) Integer.valueOf(new String(json, offset, length, UTF_8));
                            }
                        };
                    }
                })
                .withBean(LockHelper.class, () -> new LockHelper() {
                    @Override
                    public CompletionStage<Boolean> tryLock(Lock lock) {
                        used.add("lock");
                        return lock.setIfAbsent();
                    }
                })
                .withBean(TtlJitter.class, () -> (ttl, jitter) -> {
                    used.add("jitter");
                    return ttl;
                })
                .withBean(RebuildExecutor.class, () -> rebuild -> {
                    used.add("executor");
                    new Thread(rebuild).start();
                })
                .withBean(TaskDecorator.class, () -> task -> {
                    used.add("decorator");
                    return task;
                })
                .run(context -> {
                    CacheClient client = context.getBean(CacheClient.class);
                    await().untilAsserted(() -> {
                        client.queryWithLogicalExpire("parts:", 1, Integer.class, id -> 7, 1, MILLISECONDS);
                        assertThat(used).containsOnly("codec", "lock", "jitter", "executor", "decorator");
                    });
                });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void oneLineAtStartUpGivesTheRegionsAndTheirTtls(CapturedOutput log) {
        Logger logger = (Logger) LoggerFactory.getLogger(StartupReport.class);
        logger.setLevel(Level.INFO);
        try {
            application
                    .withPropertyValues(
                            "cache-client.regions.shop.key-prefix=logged:", "cache-client.regions.shop.ttl=90m")
                    .run(
                            context -> assertThat(log)
                                    .containsOnlyOnce(
                                            "CacheClient 'cacheClient' has started with shop (key-prefix 'logged:', ttl 1h30m), other prefixes (ttl 30m)"));
        } finally {
            logger.setLevel(null);
        }
    }

    @Test
    void twoTaskDecoratorsAreBothLeftOut() {
        Set<String> used = ConcurrentHashMap.newKeySet();
        TaskDecorator decorator = task -> {
            used.add("decorator");
            return task;
        };
        application
                .withBean("one", TaskDecorator.class, () -> decorator)
                .withBean("two", TaskDecorator.class, () -> decorator)
                .withBean(RebuildExecutor.class, () -> rebuild -> {
                    used.add("executor");
                    new Thread(rebuild).start();
                })
                .run(context -> await().untilAsserted(() -> {
                    context.getBean(CacheClient.class)
                            .queryWithLogicalExpire("undecorated:", 1, Integer.class, id -> 7, 1, MILLISECONDS);
                    assertThat(used).containsOnly("executor");
                }));
    }

    @Test
    void aBadSettingStopsEvenALazyApplication() {
        application
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withPropertyValues("cache-client.ttl=30")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageStartingWith("cache-client.ttl is '30'"));
    }

    @Test
    void theApplicationKeepsItsExecutorItsRedisSettingsAndItsBeans() {
        application
                .withConfiguration(AutoConfigurations.of(TaskExecutionAutoConfiguration.class))
                .withPropertyValues("spring.redis.timeout=7s")
                .run(context -> {
                    assertThat(context).getBeanNames(Executor.class).containsExactly("applicationTaskExecutor");
                    assertThat(context).doesNotHaveBean(ObjectMapper.class).doesNotHaveBean(CacheManager.class);
                    var settings =
                            context.getBean(LettuceConnectionFactory.class).getClientConfiguration();
                    assertThat(settings.getCommandTimeout()).isEqualTo(Duration.ofSeconds(7));
                    assertThat(settings.getClientOptions().orElseThrow().isAutoReconnect())
                            .isTrue();
                });
    }

    @Test
    void aHandWrittenClassKeepsItsNameUntilItIsDeleted() {
        application
                .withBean("cacheClient", HandWritten.class)
                .withBean(InjectedMeanwhile.class)
                .run(context -> {
                    assertThat(context.getBean(InjectedMeanwhile.class).cacheClient)
                            .isSameAs(context.getBean(CacheClient.class));
                    assertThat(context).getBean("cacheClient").isInstanceOf(HandWritten.class);
                    assertThat(context).hasSingleBean(CacheClient.class);
                });
        application
                .withBean(InjectedByName.class)
                .run(context -> assertThat(context.getBean(InjectedByName.class).cacheClient)
                        .isSameAs(context.getBean(CacheClient.class)));
    }

    @Test
    void aShutdownStoresTheLastLoadedValuesBeforeTheConnectionFactoryStops() {
        AtomicReference<Object> seenAtFactorysPhase = new AtomicReference<>();
        Lifecycle besideTheFactory = new Lifecycle() {
            @Override
            public void start() {}

            @Override
            public void stop() {
                seenAtFactorysPhase.set(redis.call("GET", "last:1"));
            }

            @Override
            public boolean isRunning() {
                return true;
            }
        };
        try (FaultProxy proxy = FaultProxy.to(redis)) {
            application
                    .withBean(
                            LettuceConnectionFactory.class,
                            () -> new LettuceConnectionFactory(proxy.host(), proxy.port()))
                    .withBean(Lifecycle.class, () -> besideTheFactory)
                    .run(context -> context.getBean(CacheClient.class).queryWithMutex("last:", 1, Integer.class, id -> {
                        // The write-back must then be sent again, after a late refusal.
                        redis.call("SCRIPT", "FLUSH");
                        proxy.delay(Duration.ofMillis(100));
                        return 7;
                    }));
        }

        assertThat(seenAtFactorysPhase.get()).asString().isEqualToIgnoringWhitespace("7");
    }

    @Test
    void ofTwoTemplatesTheOneWithBootsNameIsUsed() {
        application.withUserConfiguration(TwoTemplates.class).run(context -> {
            context.getBean(CacheClient.class).queryWithMutex("named:", 1, Integer.class, id -> 7);

            assertThat(redis.callOnceStored("GET", "named:1")).asString().isEqualToIgnoringWhitespace("7");
        });
    }

    @Test
    void aConnectionFactoryIsEnoughWithoutATemplate() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(CacheClientAutoConfiguration.class))
                .withPropertyValues("cache-client.redis-timeout=20s")
                .withBean(
                        LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(redis.host(), redis.port()))
                .run(context -> {
                    context.getBean(CacheClient.class).queryWithMutex("bare:", 1, Integer.class, id -> 7);

                    assertThat(redis.callOnceStored("GET", "bare:1")).asString().isEqualToIgnoringWhitespace("7");
                    assertThat(context).doesNotHaveBean(StringRedisTemplate.class);
                });
    }

    static class HandWritten {}

    static class InjectedMeanwhile {
        @Resource(name = "starterCacheClient")
        CacheClient cacheClient;
    }

    static class InjectedByName {
        @Resource
        CacheClient cacheClient;
    }

    @Configuration(proxyBeanMethods = false)
    static class TwoTemplates {
        @Bean
        StringRedisTemplate sessions(RedisConnectionFactory factory) {
            StringRedisTemplate template = new StringRedisTemplate(factory);
            template.setKeySerializer(new StringRedisSerializer(UTF_16));
            return template;
        }

        @Bean
        StringRedisTemplate stringRedisTemplate(RedisConnectionFactory factory) {
            return new StringRedisTemplate(factory);
        }
    }
}
