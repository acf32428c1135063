package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bytes on their way are no outage. */
class LargeTransfersTest extends FaultTest {
    private final RedisServer redis = own(RedisServer.start());
    private final FaultProxy network = own(FaultProxy.to(redis));

    @ParameterizedTest
    @CsvSource({"LETTUCE,15", "JEDIS,8"})
    void storesAndHitsALargeValueAtAHundredMegabits(Driver driver, int mebibytes) {
        App writer = app(driver, at(network.port()), LargeTransfersTest::defaultTimeout);
        App reader = app(driver, at(network.port()), LargeTransfersTest::defaultTimeout);
        String value = "x".repeat(mebibytes << 20);
        writer.awaitUsing(redis);
        reader.awaitUsing(redis);
        network.throttle(100_000_000);

        // A busy machine can spoil one try. An open breaker ends the connection, so it would spoil them all.
        eventually().until(() -> {
            writer.texts.put(1, value);
            return (Long) redis.call("STRLEN", "shop:1") > value.length();
        });
        eventually()
                .until(() -> writer.read(2, value) != null && (Long) redis.call("STRLEN", "shop:2") > value.length());
        eventually().until(() -> reader.read(2, "loaded").length() == value.length());
    }

    @Test
    void waitsPastTenTimeoutsForAReplyThatIsStillArriving() {
        App app = app(network.port(), IMPATIENT);
        app.awaitUsing(redis);
        redis.call("SET", "shop:1", '"' + "x".repeat(4 << 20) + '"');
        network.throttle(10_000_000);

        eventually().until(() -> app.read(1, "loaded").length() == 4 << 20);
    }

    @Test
    void sendsNoReadBehindAReplyThatHasLongBeenArriving() throws Exception {
        App app = app(network.port(), PATIENT);
        app.awaitUsing(redis);
        redis.call("SET", "shop:1", '"' + "x".repeat(1 << 20) + '"');
        CountDownLatch arriving = new CountDownLatch(6);
        CompletableFuture<String> rest = new CompletableFuture<>();
        network.delay(Duration.ofMillis(50));
        network.rewriteReplies(piece -> {
            if (piece.contains("xxxx")) {
                arriving.countDown();
            }
            return arriving.getCount() == 0 ? rest.join() + piece : piece;
        });
        Future<String> large = inBackground(() -> app.read(1, "loaded"));
        arriving.await();
        pass(300);
        long reads = redis.calls("get");

        Future<String> small = inBackground(() -> app.read(2, "row"));
        pass(300);
        long readsMeanwhile = redis.calls("get") - reads;
        network.heal();
        rest.complete("");

        assertThat(readsMeanwhile).isZero();
        assertThat(large.get()).hasSize(1 << 20);
        assertThat(small.get()).isEqualTo("row");
    }

    @Test
    void evictsAHundredThousandKeysAfterAScriptFlushWithoutAnOutage() {
        App app = app(redis.port(), LargeTransfersTest::defaultTimeout);
        app.cache(99_999, "old");
        List<String> log = logAbout(redis.port());
        redis.call("SCRIPT", "FLUSH");

        app.texts.evictAll(IntStream.range(0, 100_000).boxed().toList());

        app.awaitReplayed();
        assertThat(redis.call("EXISTS", "shop:99999")).isEqualTo(0L);
        assertThat(log).isEmpty();
    }

    private static CacheClientBuilder defaultTimeout(CacheClientBuilder builder) {
        return builder.redisTimeout(Duration.ofMillis(500));
    }
}
