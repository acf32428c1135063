package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.testkit.RedisServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ActuatorTest {
    private static final String HEALTH = "/actuator/health/cacheClient";

    private final Running application = Running.shared();

    @Test
    @Tag("actuator")
    void metersStandBesideBootsOwnAndTheEndpointShowsNoValue() throws Exception {
        application.bean(ShopTable.class).save(71, "a secret");
        application.bean(Shops.class).find(71);
        application.bean(Shops.class).find(71);

        assertThat(application.get("/actuator/prometheus"))
                .contains("cache_gets_total{cache=\"boots\"", "cache_client_filter_state{cache=\"known\"")
                .containsPattern("cache_gets_total\\{cache=\"shop\".*result=\"hit\",?} [1-9]")
                .containsPattern("cache_client_loads_seconds_count\\{cache=\"shop\".*} [1-9]");
        assertThat(application.get("/actuator/cacheclient"))
                .startsWith("200")
                .contains("\"key-prefix\":\"cache:shop:\"", "\"ttl\":\"PT10M\"")
                .doesNotContain("secret");
    }

    @Test
    @Tag("observed")
    void loadsAreObserved() throws Exception {
        application.bean(Shops.class).find(72);

        assertThat(application.get("/actuator/prometheus")).contains("cache_client_load_seconds_count{cache=\"shop\"");
    }

    @Test
    @Tag("actuator")
    void withRedisDownReadsAreAnsweredAndTheApplicationStaysUp() throws Exception {
        try (RedisServer redis = RedisServer.start();
                Running own = Running.start(
                        ShopApplication.class,
                        redis,
                        "cache-client.redis-timeout=2s",
                        "cache-client.regions.hot.local.enabled=false")) {
            Shop tea = own.bean(ShopTable.class).save(1, "tea");
            await().until(() -> own.get(HEALTH).contains("\"status\":\"UP\""));

            redis.kill();

            await().untilAsserted(() -> {
                assertThat(own.bean(Shops.class).find(1)).contains(tea);
                assertThat(own.get(HEALTH)).startsWith("200").contains("\"status\":\"DEGRADED\"", "\"outage\":true");
            });
            assertThat(own.get("/actuator/health")).startsWith("200");
        }
    }

    @Test
    @Tag("other-driver")
    void healthSaysWhyThereIsNoLocalTier() throws Exception {
        assertThat(application.get(HEALTH)).contains("The local tier of region hot is bypassed", "Lettuce");
    }
}
