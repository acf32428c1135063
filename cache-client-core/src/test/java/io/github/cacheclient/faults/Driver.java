package io.github.cacheclient.faults;

import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Connection factories with the defaults that Spring Boot gives them. */
public enum Driver {
    LETTUCE,
    JEDIS;

    private static final ClientResources RESOURCES = ClientResources.create();

    RedisConnectionFactory factory(RedisConfiguration server) {
        return this == LETTUCE ? lettuce(server, lettuceSettings()) : jedis(server);
    }

    static LettuceClientConfiguration.LettuceClientConfigurationBuilder lettuceSettings() {
        return LettuceClientConfiguration.builder().clientResources(RESOURCES).shutdownTimeout(Duration.ZERO);
    }

    static RedisConnectionFactory lettuce(
            RedisConfiguration server, LettuceClientConfiguration.LettuceClientConfigurationBuilder settings) {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(server, settings.build());
        factory.afterPropertiesSet();
        return factory;
    }

    private static RedisConnectionFactory jedis(RedisConfiguration server) {
        JedisClientConfiguration settings =
                JedisClientConfiguration.builder().usePooling().build();
        JedisConnectionFactory factory;
        if (server instanceof RedisClusterConfiguration cluster) {
            factory = new JedisConnectionFactory(cluster, settings);
        } else if (server instanceof RedisSentinelConfiguration group) {
            factory = new JedisConnectionFactory(group, settings);
        } else {
            factory = new JedisConnectionFactory((RedisStandaloneConfiguration) server, settings);
        }
        factory.afterPropertiesSet();
        return factory;
    }
}
