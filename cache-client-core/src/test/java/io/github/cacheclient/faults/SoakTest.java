package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.history.HistoryRun;
import io.github.cacheclient.history.Workload;
import io.github.cacheclient.history.Workload.Operation;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Random faults for {@code soak.duration}, under the history checker: heap and threads stay flat. */
@Tag("soak")
class SoakTest extends FaultTest {
    private static final long HEAP_SLACK_BYTES = 8 << 20;
    private static final int THREAD_SLACK = 8;

    private record Fault(String name, Runnable begin, Runnable end) {}

    private record Sample(long heapBytes, long threads) {}

    private final RedisServer redis = own(RedisServer.start());
    private final FaultProxy network = own(FaultProxy.to(redis));
    private final List<Fault> faults = List.of(
            new Fault("kill", redis::kill, redis::restart),
            new Fault("restart from a snapshot", () -> redis.call("SAVE"), redis::restart),
            new Fault("freeze", redis::freeze, redis::thaw),
            new Fault("black hole", network::blackHole, network::heal),
            new Fault("slow replies", () -> network.delay(Duration.ofMillis(200)), network::heal),
            new Fault("lost reply", () -> network.loseReply("EVALSHA"), network::heal),
            new Fault("cut", network::cut, network::cut),
            new Fault("flush", () -> redis.call("FLUSHALL"), () -> redis.call("SCRIPT", "FLUSH")),
            new Fault("out of memory", () -> limitMemory(1), () -> limitMemory(0)));

    @Test
    @Timeout(value = 2, unit = TimeUnit.DAYS)
    void heapAndThreadsStayFlat() {
        Duration duration = Duration.parse(System.getProperty("soak.duration", "PT10M"));
        long seed = Long.getLong("soak.seed", 1);
        Random random = new Random(seed);
        List<App> apps = IntStream.range(0, 3)
                .mapToObj(
                        i -> app(i == 1 ? redis.port() : network.port(), HistoryUnderFaultsTest.settings(IMPATIENT, i)))
                .toList();
        HistoryRun run = own(Workload.seeded(seed)
                .with(Operation.values())
                .ids(100)
                .pause(Duration.ofMillis(20))
                .start(apps.stream().map(App::rows).toList()));
        List<Sample> samples = new ArrayList<>();

        for (long start = System.nanoTime(); System.nanoTime() - start < duration.toNanos(); ) {
            // A restart must not bring back a snapshot older than the minute of evictions that is replayed.
            redis.call("SAVE");
            run.resumeWriters();
            run.awaitWrites(20);
            Fault fault = faults.get(random.nextInt(faults.size()));
            fault.begin.run();
            pass(200 + random.nextInt(3_000));
            run.pauseWriters();
            fault.end.run();
            HistoryUnderFaultsTest.assertFreshOnceReplayed(run, apps, Deployment.of(redis));
            samples.add(sample());
            System.out.println(
                    "soak: " + fault.name + ", " + run.reads() + " reads, " + samples.get(samples.size() - 1));
        }

        assertThat(samples).as("rounds; give soak.duration a minute or more").hasSizeGreaterThanOrEqualTo(8);
        assertFlat(samples, Sample::heapBytes, HEAP_SLACK_BYTES);
        assertFlat(samples, Sample::threads, THREAD_SLACK);
    }

    private void limitMemory(int bytes) {
        redis.call("CONFIG", "SET", "maxmemory", bytes);
    }

    private static Sample sample() {
        ManagementFactory.getMemoryMXBean().gc();
        return new Sample(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                ManagementFactory.getThreadMXBean().getThreadCount());
    }

    /** Compares the last quarter of the run with the second; the first is its warm-up. */
    private static void assertFlat(List<Sample> samples, ToLongFunction<Sample> measure, long slack) {
        int quarter = samples.size() / 4;
        long early = samples.subList(quarter, 2 * quarter).stream()
                .mapToLong(measure)
                .max()
                .orElseThrow();
        long late = samples.subList(3 * quarter, samples.size()).stream()
                .mapToLong(measure)
                .max()
                .orElseThrow();
        assertThat(late).isLessThanOrEqualTo(early + slack);
    }
}
