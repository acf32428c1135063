package io.github.cacheclient.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Two instances of an application that share a Redis, and have no setting for their values. */
abstract class TwoInstances {
    private static final RedisServer redis = RedisServer.shared();
    private static final AtomicInteger keys = new AtomicInteger();

    private static LettuceConnectionFactory connections;
    private static CacheClient first;
    private static CacheClient second;

    @BeforeAll
    static void start() {
        connections = new LettuceConnectionFactory(redis.host(), redis.port());
        connections.afterPropertiesSet();
        first = client();
        second = client();
    }

    private static CacheClient client() {
        return CacheClient.builder(new StringRedisTemplate(connections))
                .redisTimeout(Duration.ofSeconds(25))
                .region("binary", "binary:", RegionSettings.defaults().withFormat(ValueFormat.BINARY))
                .region("json", "json:", RegionSettings.defaults().withFormat(ValueFormat.JSON))
                .region("local", "local:", RegionSettings.defaults().withLocalTier())
                .build();
    }

    static CacheClient first() {
        return first;
    }

    /** A miss returns before its value has reached Redis. */
    static void awaitStored(String key) {
        redis.callOnceStored("EXISTS", key);
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
        connections.destroy();
    }

    /**
     * Returns what the second instance gets for entries that the first one loaded: in the usual form, in binary, and as
     * the local tier's copies. The second has loaded one such value of its own, as it must to know the classes.
     */
    static <V> List<V> hits(ParameterizedTypeReference<V> type, Supplier<V> loader) {
        List<V> hits = new ArrayList<>();
        for (String prefix : List.of("auto:", "binary:", "local:")) {
            CacheRegion<Integer, V> reader = second.region(prefix, type);
            reader.get(keys.incrementAndGet(), unused -> loader.get());
            int key = keys.incrementAndGet();
            first.<Integer, V>region(prefix, type).get(key, unused -> loader.get());
            awaitStored(prefix + key);
            hits.add(reader.getIfPresent(key));
            hits.add(reader.getIfPresent(key));
        }
        assertThat(hits).doesNotContainNull();
        return hits;
    }

    static <V> void assertHitsEqual(ParameterizedTypeReference<V> type, Supplier<V> loader) {
        assertThat(hits(type, loader)).containsOnly(loader.get());
    }
}
