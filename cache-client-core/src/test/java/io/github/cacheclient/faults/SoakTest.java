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

/**
 * Random faults for {@code soak.duration}, under the history checker: heap and threads stay flat. One more instance has
 * a JVM of its own, whose heap can be filled, and checks every answer against its key.
 */
@Tag("soak")
class SoakTest extends FaultTest {
    private static final long HEAP_SLACK_BYTES = 8 << 20;
    private static final int THREAD_SLACK = 8;

    private record Fault(String name, Runnable begin, Runnable end) {}

    private record Sample(long heapBytes, long threads) {}

    private final RedisServer redis = own(RedisServer.start());
    private final FaultProxy network = own(FaultProxy.to(redis));
    private final Channels channels = own(new Channels());
    private final TickerErrors tickerErrors = own(new TickerErrors());
    private ChildJvm child;
    private final List<Fault> faults = List.of(
            new Fault("full heap", () -> child.order("fill-heap", "freed"), () -> {}),
            new Fault("errors on the I/O threads", this::causeEachIoError, () -> {}),
            new Fault("I/O threads that end", channels::endIoThreads, () -> {}),
            new Fault("errors on the ticker", this::causeTickerErrors, this::endTickerErrors),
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
    void answersStayRightAndHeapAndThreadsFlat() throws Exception {
        Duration duration = Duration.parse(System.getProperty("soak.duration", "PT10M"));
        long seed = Long.getLong("soak.seed", 1);
        Random random = new Random(seed);
        List<App> apps = IntStream.range(0, 3)
                .mapToObj(i -> app(
                        channels.factory(i == 1 ? redis.port() : network.port()),
                        HistoryUnderFaultsTest.settings(IMPATIENT, i)))
                .toList();
        HistoryRun run = own(Workload.seeded(seed)
                .with(Operation.values())
                .ids(100)
                .pause(Duration.ofMillis(20))
                .start(apps.stream().map(App::rows).toList()));
        child = own(new ChildJvm(network.port(), 300, "-Xmx48m"));
        child.order("keep-reading-gently", "reading");
        List<Fault> due = new ArrayList<>();
        List<Sample> samples = new ArrayList<>();

        for (long start = System.nanoTime(); System.nanoTime() - start < duration.toNanos(); ) {
            // A restart must not bring back a snapshot older than the minute of evictions that is replayed.
            redis.call("SAVE");
            run.resumeWriters();
            run.awaitWrites(20);
            if (due.isEmpty()) {
                due.addAll(faults);
            }
            Fault fault = due.remove(random.nextInt(due.size()));
            fault.begin.run();
            pass(200 + random.nextInt(3_000));
            run.pauseWriters();
            fault.end.run();
            HistoryUnderFaultsTest.assertFreshOnceReplayed(run, apps, Deployment.of(redis));
            child.order("count-wrong", "0");
            child.order("await-replay", "replayed");
            samples.add(sample());
            System.out.println(
                    "soak: " + fault.name + ", " + run.reads() + " reads, " + samples.get(samples.size() - 1));
        }

        assertThat(samples).as("rounds; give soak.duration a minute or more").hasSizeGreaterThanOrEqualTo(8);
        assertFlat(samples, Sample::heapBytes, HEAP_SLACK_BYTES);
        assertFlat(samples, Sample::threads, THREAD_SLACK);
    }

    private void causeEachIoError() {
        for (Channels.Fault fault : Channels.Fault.values()) {
            channels.arm(fault);
            eventually().until(channels::hasSprung);
            pass(100);
        }
    }

    /** The ticker logs when it finds that Redis has gone silent. */
    private void causeTickerErrors() {
        int before = tickerErrors.thrown();
        tickerErrors.begin();
        redis.freeze();
        eventually().until(() -> tickerErrors.thrown() > before);
    }

    private void endTickerErrors() {
        tickerErrors.close();
        redis.thaw();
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
