package example;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.testkit.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("virtual-threads")
class VirtualThreadsTest {
    private static final String PINNED = "jdk.VirtualThreadPinned";

    @Test
    void noCallPinsItsCarrierWithRedisUpOrDown(@TempDir Path folder) throws Exception {
        ExecutorService threads = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        try (RedisServer redis = RedisServer.start();
                Running application = Running.start(ShopApplication.class, redis);
                Recording recording = new Recording()) {
            recording.enable(PINNED).withThreshold(Duration.ZERO).withStackTrace();
            recording.start();

            crowd(threads, application);
            redis.kill();
            crowd(threads, application);
            threads.submit(Pinner::new).get();

            recording.dump(folder.resolve("pins.jfr"));
        }

        // The JVM pins a thread that waits while another loads or initializes a class, whatever the code.
        List<String> pins = RecordingFile.readAllEvents(folder.resolve("pins.jfr")).stream()
                .filter(event -> event.getEventType().getName().equals(PINNED))
                .filter(pin -> !pin.getString("pinnedReason").startsWith("Waited for initialization"))
                .filter(pin -> !stackOf(pin).contains("ClassLoader.loadClass"))
                .map(pin -> pin.getString("pinnedReason") + stackOf(pin))
                .distinct()
                .toList();
        assertThat(pins)
                .as("the one pin that shows the recording works")
                .singleElement()
                .asString()
                .contains("Pinner");
    }

    private static void crowd(ExecutorService threads, Running application) throws Exception {
        CacheClient cache = application.bean(CacheClient.class);
        List<Callable<Shop>> callers = LongStream.range(0, 5_000)
                .<Callable<Shop>>mapToObj(n -> () -> {
                    long id = n % 100;
                    if (n % 13 == 0) {
                        cache.evict("cache:shop:", id);
                    }
                    application.bean(Shops.class).find(1_000 + id);
                    cache.queryWithPassThrough("cache:hot:", id, Shop.class, VirtualThreadsTest::slowly);
                    cache.queryWithLogicalExpire("brief:", id, Shop.class, VirtualThreadsTest::slowly, 1, MILLISECONDS);
                    return cache.queryWithMutex("cache:shop:", id, Shop.class, VirtualThreadsTest::slowly);
                })
                .toList();
        for (Future<Shop> answer : threads.invokeAll(callers)) {
            assertThat(answer.get().name()).isEqualTo("tea");
        }
    }

    private static Shop slowly(long id) {
        LockSupport.parkNanos(2_000_000);
        return Shop.named(id, "tea");
    }

    private static String stackOf(RecordedEvent pin) {
        return pin.getStackTrace().getFrames().stream()
                .map(frame -> "\n" + frame.getMethod().getType().getName() + "."
                        + frame.getMethod().getName())
                .reduce("", String::concat);
    }

    /** Parking in a class initializer pins on every Java version. */
    private static final class Pinner {
        static {
            slowly(0);
        }
    }
}
