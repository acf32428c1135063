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
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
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
    void aRunShowsItsProgressAndKeepsOthersOut() {
        CompletableFuture<Answer> first = APP.sendAsync("POST", "/drills/hot-key/protected?seconds=2", "");
        Answer progress = await().until(() -> APP.get("/drills/progress"), answer -> answer.status() == 200);

        assertThat(APP.post("/drills/unknown-ids/protected").status()).isEqualTo(409);
        assertThat(progress.text("drill")).isEqualTo("hot-key");
        assertThat(first.join().status()).isEqualTo(200);
        assertThat(APP.get("/drills/progress").status()).isEqualTo(204);
    }

    @Test
    void everyUnknownIdCostsAQueryUnlessThereIsAFilter() {
        assertThat(run("unknown-ids/unprotected").queries()).isGreaterThanOrEqualTo(240);
        assertThat(run("unknown-ids/protected").queries()).isZero();
    }

    @Test
    void anExpiredHotKeyIsLoadedByManyUnlessItExpiresLogically() {
        assertThat(run("hot-key/unprotected").queries()).isGreaterThan(30);

        long start = System.nanoTime();
        long queries = run("hot-key/protected").queries();
        long roomForLoadsInTurn = Duration.ofNanos(System.nanoTime() - start).dividedBy(Duration.ofMillis(200)) + 1;
        assertThat(queries).isBetween(1L, roomForLoadsInTurn);
    }

    @Test
    void massExpiryReloadsEveryItemOnBothSides() {
        assertThat(run("mass-expiry/unprotected").queries()).isGreaterThanOrEqualTo(200);
        assertThat(run("mass-expiry/protected").queries()).isGreaterThanOrEqualTo(200);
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

    private static Total run(String drill) {
        Answer answer = APP.post("/drills/" + drill + "?seconds=1");
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        assertThat(answer.json().required("steps")).hasSize(5);
        JsonNode total = answer.json().required("total");
        assertThat(total.required("requests").asLong()).isBetween(500L, 503L);
        assertThat(total.required("errors").asLong()).isZero();
        return new Total(
                total.required("queries").asLong(), total.required("staleReads").asLong());
    }

    private record Total(long queries, long staleReads) {}
}
