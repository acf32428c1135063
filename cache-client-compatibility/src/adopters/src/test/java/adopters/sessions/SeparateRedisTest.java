package adopters.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import adopters.Running;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.data.redis.core.StringRedisTemplate;

class SeparateRedisTest {

    @Test
    void theCacheMovesAndBootsTemplateStays() {
        try (RedisServer sessions = RedisServer.start();
                RedisServer cache = RedisServer.start();
                Running application = Running.start(
                        Application.class,
                        sessions,
                        false,
                        Running.NO_DATABASE,
                        "cache-client.redis.url=redis://" + cache.host() + ":" + cache.port())) {
            application.bean(CacheClient.class).queryWithMutex("shop:", 1, String.class, id -> "tea");
            application.bean(StringRedisTemplate.class).opsForValue().set("session:1", "kept");

            assertThat(cache.call("EXISTS", "shop:1")).isEqualTo(1L);
            assertThat(sessions.call("KEYS", "*")).isEqualTo(List.of("session:1"));
        }
    }

    @EnableAutoConfiguration
    static class Application {}
}
