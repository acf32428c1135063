package io.github.cacheclient.benchmarks.workload;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** Makes calls at a fixed rate. A call is timed from when it was due, so a stall counts against all that it delays. */
public final class Schedule {
    private static final int THREADS = 64;

    private Schedule() {}

    /** Returns the latencies in nanoseconds. */
    static Histogram run(Traffic.Calls calls, double perSecond, Duration length) throws Exception {
        Recorder latencies = new Recorder(Duration.ofMinutes(5).toNanos(), 3);
        long count = Math.max(1, (long) (perSecond * length.toNanos() / 1e9));
        long start = System.nanoTime() + Duration.ofMillis(100).toNanos();
        Callers.start(THREADS, index -> {
                    Runnable call = calls.caller().get();
                    for (long n = index; n < count; n += THREADS) {
                        long due = start + (long) (n * 1e9 / perSecond);
                        sleepUntil(due);
                        call.run();
                        latencies.recordValue(System.nanoTime() - due);
                    }
                })
                .join();
        calls.check().accept(count);
        return latencies.getIntervalHistogram();
    }

    public static void sleepUntil(long nanoTime) {
        for (long left = nanoTime - System.nanoTime(); left > 0; left = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    static Map<Metric, Double> percentiles(Histogram nanos) {
        return Map.of(
                Metric.P50, nanos.getValueAtPercentile(50) / 1e3,
                Metric.P99, nanos.getValueAtPercentile(99) / 1e3,
                Metric.SLOWEST, nanos.getMaxValue() / 1e6);
    }
}
