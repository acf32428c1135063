package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.sample.RunningSample.Answer;
import io.github.cacheclient.sample.embedded.EmbeddedRedis;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;
import tools.jackson.databind.JsonNode;

/** Each drill for one second, which is 500 requests. */
class DrillTest {
    /** With the embedded Redis, TTLs that suit one second, and timeouts that suit a busy machine. */
    private static final RunningSample APP = new RunningSample(
            "cache-client.redis-timeout=10s",
            "cache-client.outage-ttl=1m",
            "spring.data.redis.timeout=1s",
            "cache-client.regions.hot-key.ttl=100ms",
            "cache-client.regions.mass-expiry.ttl=500ms");

    @AfterAll
    static void theEmbeddedRedisStopsWithTheApp() throws IOException {
        int port = APP.bean(EmbeddedRedis.class).port();
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        APP.close();
        assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                .isInstanceOf(ConnectException.class);
    }

    @Test
    void everyUnknownIdCostsAQueryUnlessThereIsAFilterAndOtherKeysAreLeftAlone() {
        StringRedisTemplate redis = APP.bean(StringRedisTemplate.class);
        redis.opsForValue().set("cache:shop:1", "somebody's");

        assertThat(run("unknown-ids/unprotected").queries()).isGreaterThanOrEqualTo(240);
        assertThat(run("unknown-ids/protected").queries()).isZero();

        assertThat(redis.opsForValue().get("cache:shop:1")).isEqualTo("somebody's");
        assertThat(redis.keys("*"))
                .filteredOn(key -> !key.startsWith("sample:") && !key.startsWith("cache-client:"))
                .containsExactly("cache:shop:1");
    }

    @Test
    void anExpiredHotKeyIsLoadedByManyUnlessItExpiresLogically() {
        Total plain = run("hot-key/unprotected");
        assertThat(plain.queries()).isGreaterThan(30);
        assertThat(plain.marks()).startsWith("expiry", "reload");

        long start = System.nanoTime();
        Total logical = run("hot-key/protected");
        long roomForLoadsInTurn = Duration.ofNanos(System.nanoTime() - start).dividedBy(Duration.ofMillis(200)) + 1;
        assertThat(logical.queries()).isBetween(1L, roomForLoadsInTurn);
        assertThat(logical.marks()).startsWith("expiry");
    }

    @Test
    void massExpiryReloadsEveryItemOnBothSidesInOneRunThatOthersCanWatchButNotDisturb() {
        JsonNode otherDrill = entry("unknown-ids");
        CompletableFuture<Answer> both = APP.sendAsync("POST", "/drills/mass-expiry?seconds=1", "");
        Answer progress = await().pollInterval(Duration.ofMillis(20))
                .until(() -> APP.get("/drills/progress"), answer -> answer.status() == 200);

        assertThat(APP.post("/drills/unknown-ids/protected").status()).isEqualTo(409);
        assertThat(entry("mass-expiry").required("running").asString()).endsWith("PROTECTED");
        assertThat(progress.text("drill")).isEqualTo("mass-expiry");

        JsonNode reports = both.join().json();
        assertThat(reports)
                .hasSize(2)
                .allSatisfy(report -> assertThat(total(report).queries()).isGreaterThanOrEqualTo(200));
        assertThat(entry("mass-expiry").required("reports")).isEqualTo(reports);
        assertThat(entry("mass-expiry").required("running").isNull()).isTrue();
        assertThat(entry("unknown-ids")).isEqualTo(otherDrill);
        assertThat(APP.get("/drills/progress").status()).isEqualTo(204);
    }

    @Test
    void withRedisDownEveryRequestCostsAQueryUnlessLoadsAreShared() {
        assertThat(run("redis-down/unprotected").queries()).isGreaterThanOrEqualTo(100);
        assertThat(run("redis-down/protected").queries()).isBetween(20L, 80L);
    }

    @Test
    void aSlowLoadLeavesAStaleValueUnlessItIsFenced() {
        assertThat(run("update-race/unprotected").staleReads()).isGreaterThan(100);
        assertThat(run("update-race/protected").staleReads()).isZero();
    }

    @Test
    void aWriterThatDiesAtItsCommitLeavesAStaleValueUnlessItWroteAnIntentFirst() {
        assertThat(run("writer-dies/unprotected").staleReads()).isGreaterThanOrEqualTo(100);

        Total withIntent = run("writer-dies/protected");
        assertThat(withIntent.staleReads()).isZero();
        assertThat(withIntent.queries())
                .as("queries, of which there would be one if the dead writer's eviction had reached Redis")
                .isGreaterThan(1);
    }

    private static JsonNode entry(String drill) {
        return APP.get("/drills")
                .json()
                .valueStream()
                .filter(entry -> entry.required("name").asString().equals(drill))
                .findFirst()
                .orElseThrow();
    }

    private static Total run(String drill) {
        Answer answer = APP.post("/drills/" + drill + "?seconds=1");
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return total(answer.json());
    }

    private static Total total(JsonNode report) {
        assertThat(report.required("steps")).hasSize(5);
        JsonNode total = report.required("total");
        assertThat(total.required("requests").asLong()).isBetween(500L, 503L);
        assertThat(total.required("errors").asLong()).isZero();
        return new Total(
                total.required("queries").asLong(),
                total.required("staleReads").asLong(),
                report.required("marks").findValuesAsString("label"));
    }

    private record Total(long queries, long staleReads, List<String> marks) {}
}
