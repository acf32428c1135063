package io.github.cacheclient.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A loader that fills one singleton for every key, behind a client with a local tier. */
class RefilledSingletonTest {

    static final class Theme {
        static final Theme INSTANCE = new Theme();

        volatile String colour;

        static Theme load(String colour) {
            INSTANCE.colour = colour;
            return INSTANCE;
        }
    }

    @Test
    void theLocalTierDoesNotServeASingletonThatALaterLoadHasRefilled() {
        RedisServer redis = RedisServer.shared();
        LettuceConnectionFactory connections = new LettuceConnectionFactory(redis.host(), redis.port());
        connections.afterPropertiesSet();
        try (CacheClient client = CacheClient.builder(new StringRedisTemplate(connections))
                .redisTimeout(Duration.ofSeconds(25))
                .region("theme", "refilled:", RegionSettings.defaults().withLocalTier())
                .build()) {
            CacheRegion<String, Theme> themes = client.region("refilled:", Theme.class);
            await().atMost(Duration.ofSeconds(25)).until(() -> {
                themes.get("red", Theme::load);
                return themes.stats().count(Count.LOCAL_HITS) > 0;
            });

            assertThat(themes.get("blue", Theme::load).colour).isEqualTo("blue");

            assertThat(themes.get("red", Theme::load).colour).isEqualTo("red");
        } finally {
            connections.destroy();
        }
    }
}
