package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.sample.RunningSample.Answer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.data.redis.core.StringRedisTemplate;

class ShopServiceTest {
    private static final RunningSample APP = RunningSample.shared();

    static String form(String name) {
        return """
                {"name": "%s", "typeId": 2, "address": "1 Quay Road", "averagePrice": 12.50}""".formatted(name);
    }

    @Test
    void theCacheIsWarmBeforeTheAppReportsReadiness() {
        assertThat(APP.shopsCachedAtReadiness()).isEqualTo(100);
        assertThat(APP.get("/actuator/health/readiness").text("status")).isEqualTo("UP");
        assertThat(APP.queriesDuring(
                        () -> assertThat(APP.get("/shops/1").text("name")).isEqualTo("Bakery no. 1")))
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "201,''",
        "202,?strategy=pass-through",
        "203,?strategy=mutex",
        "204,?strategy=logical-expire",
        "205,?strategy=LOGICAL_EXPIRE"
    })
    void aShopIsLoadedOnceAndItsHitEqualsItsMiss(long id, String strategy) {
        long queries = APP.queriesDuring(() -> {
            Answer miss = APP.get("/shops/" + id + strategy);
            assertThat(miss.text("address")).isEqualTo(id + " Market Street");
            assertThat(APP.get("/shops/" + id + strategy).body()).isEqualTo(miss.body());
        });

        assertThat(queries).isOne();
        // A miss can return before Redis has its value.
        String stored = await().pollDelay(Duration.ZERO)
                .until(
                        () -> APP.bean(StringRedisTemplate.class).opsForValue().get("sample:shop:" + id),
                        text -> text != null && text.contains("Market Street"));
        assertThat(stored.contains("expireTime")).isEqualTo(id >= 204);
    }

    @Test
    void aBatchCostsOneQueryAndKeepsItsOrder() {
        long queries = APP.queriesDuring(
                () -> assertThat(APP.get("/shops?ids=302,2,999999,301").json().findValuesAsString("id"))
                        .containsExactly("302", "2", "301"));

        assertThat(queries).isOne();
    }

    @Test
    void theListOfTypesIsLoadedOnce() {
        APP.bean(CacheClient.class).evict("sample:shop-types:", "all");

        long queries = APP.queriesDuring(() -> {
            assertThat(APP.get("/shop-types").json()).hasSize(5);
            assertThat(APP.get("/shop-types").json().findValuesAsString("name")).startsWith("Bakery");
        });

        assertThat(queries).isOne();
    }

    @ParameterizedTest
    @CsvSource({"401,pass-through", "402,mutex", "403,logical-expire"})
    void anUpdateIsSeenByTheNextRead(long id, String strategy) {
        String path = "/shops/" + id + "?strategy=" + strategy;
        assertThat(APP.get(path).status()).isEqualTo(200);

        assertThat(APP.send("PUT", "/shops/" + id, form("茶馆 '); --")).status()).isEqualTo(204);

        assertThat(APP.get(path).text("name")).isEqualTo("茶馆 '); --");
    }

    @Test
    void theFilterKeepsUnknownIdsFromTheDatabaseButNotANewShop() {
        long last =
                APP.send("POST", "/shops", form("First")).json().required("id").asLong();
        long queries = APP.queriesDuring(() -> {
            for (long id = last + 1; id <= last + 20; id++) {
                assertThat(APP.get("/shops/" + id).status()).isEqualTo(404);
            }
        });
        assertThat(queries).isZero();

        Answer added = APP.send("POST", "/shops", form("Second"));

        assertThat(added.status()).isEqualTo(201);
        assertThat(added.headers().firstValue("Location")).contains("/shops/" + (last + 1));
        assertThat(APP.get("/shops/" + (last + 1)).text("name")).isEqualTo("Second");
    }

    @Test
    void aShopThatAnEarlierRunLeftInRedisIsNotServed() {
        assertThat(APP.get("/shops/900").text("name")).isEqualTo("Tea house no. 900");
    }

    @Test
    void anOverloadIsServiceUnavailable() {
        CompletableFuture<Void> permitTaken = new CompletableFuture<>();
        CompletableFuture<String> release = new CompletableFuture<>();
        CompletableFuture<?> holder = CompletableFuture.runAsync(
                () -> APP.bean(CacheClient.class).queryWithMutex("sample:shop:", 601L, String.class, id -> {
                    permitTaken.complete(null);
                    return release.join();
                }));
        try {
            assertThat(permitTaken).succeedsWithin(Duration.ofSeconds(30));
            Answer refused = APP.get("/shops/602");

            assertThat(refused.status()).isEqualTo(503);
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
        } finally {
            release.complete(null);
            holder.join();
        }
        assertThat(APP.get("/shops/602").status()).isEqualTo(200);
    }
}
