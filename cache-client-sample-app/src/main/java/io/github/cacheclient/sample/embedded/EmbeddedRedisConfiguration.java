package io.github.cacheclient.sample.embedded;

import java.io.IOException;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Starts a Redis and points Boot at it, unless a property says where one is. */
@Configuration(proxyBeanMethods = false)
@Conditional(EmbeddedRedisConfiguration.NoRedisConfigured.class)
class EmbeddedRedisConfiguration {
    @Bean(initMethod = "start", destroyMethod = "close")
    EmbeddedRedis embeddedRedis() throws IOException {
        return new EmbeddedRedis();
    }

    @Bean
    DataRedisConnectionDetails redisConnectionDetails(EmbeddedRedis redis) {
        return new DataRedisConnectionDetails() {
            @Override
            public Standalone getStandalone() {
                return Standalone.of(EmbeddedRedis.HOST, redis.port());
            }
        };
    }

    static final class NoRedisConfigured implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Binder properties = Binder.get(context.getEnvironment());
            return Stream.of("host", "port", "url", "sentinel.nodes", "cluster.nodes", "masterreplica.nodes")
                    .noneMatch(name -> properties
                            .bind("spring.data.redis." + name, String[].class)
                            .isBound());
        }
    }
}
