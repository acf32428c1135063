package io.github.cacheclient.boot;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.TtlJitter;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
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
    private final CacheClientProperties properties;

    CacheClientAutoConfiguration(ConfigurableEnvironment environment) {
        this.properties = StrictBinder.bind(environment);
    }

    @Bean
    @Lazy(false) // A bad setting must stop start-up under spring.main.lazy-initialization too.
    @ConditionalOnMissingBean(value = CacheClient.class, name = "cacheClient")
    CacheClient cacheClient(
            Optional<StringRedisTemplate> stringRedisTemplate,
            ObjectProvider<RedisConnectionFactory> connections,
            CacheCodec codec,
            RebuildExecutor rebuildExecutor,
            LockHelper lockHelper,
            TtlJitter ttlJitter,
            ObjectProvider<TaskDecorator> taskDecorator,
            ObjectProvider<CacheClientBuilder.LoadObserver> loadObserver) {
        CacheClientBuilder builder = CacheClient.builder(
                        stringRedisTemplate.orElseGet(() -> new StringRedisTemplate(connections.getObject())))
                .codec(codec)
                .rebuildExecutor(rebuildExecutor)
                .lockHelper(lockHelper)
                .ttlJitter(ttlJitter);
        taskDecorator.ifUnique(builder::taskDecorator);
        loadObserver.ifAvailable(builder::loadObserver);
        ClientSettings.apply(properties, builder);
        return builder.build();
    }

    /** The same while a hand-written class still has the name. Taking it would silently remove that bean. */
    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean
    CacheClient starterCacheClient(
            Optional<StringRedisTemplate> stringRedisTemplate,
            ObjectProvider<RedisConnectionFactory> connections,
            CacheCodec codec,
            RebuildExecutor rebuildExecutor,
            LockHelper lockHelper,
            TtlJitter ttlJitter,
            ObjectProvider<TaskDecorator> taskDecorator,
            ObjectProvider<CacheClientBuilder.LoadObserver> loadObserver) {
        return cacheClient(
                stringRedisTemplate,
                connections,
                codec,
                rebuildExecutor,
                lockHelper,
                ttlJitter,
                taskDecorator,
                loadObserver);
    }

    @Bean
    @ConditionalOnMissingBean
    CacheCodec cacheClientCodec() {
        return Boolean.TRUE.equals(properties.interop()) ? CacheCodec.hutool() : CacheCodec.jackson();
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
