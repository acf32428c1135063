package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.HdrHistogram.Recorder;

/**
 * 4 instances of 50 threads each ask for one cold key. The wait is timed from the end of the first load. Loads vary from
 * 75 to 125 ms, because a fixed length could end just as a recipe that polls looks again.
 */
public record Stampede() implements Workload {
    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        List<Cache> caches =
                IntStream.range(0, 4).mapToObj(i -> turn.cache(i, Shape.BEAN)).toList();
        long firstId = Rows.unusedIds();
        AtomicLong loadedAt = new AtomicLong();
        turn.table().serve(id -> {
            long millis = 75L + Math.floorMod((id - firstId) * 31, 51);
            Schedule.sleepUntil(System.nanoTime() + Duration.ofMillis(millis).toNanos());
            loadedAt.compareAndSet(0, System.nanoTime());
            return Shape.BEAN.create(id);
        });
        Recorder waits = new Recorder(3);
        long end = System.nanoTime() + turn.length().toNanos();
        int stampedes = 0;
        do {
            long id = firstId + stampedes++;
            loadedAt.set(0);
            Callers.start(200, index -> {
                        Object value = caches.get(index % caches.size()).get(id);
                        waits.recordValue(System.nanoTime() - loadedAt.get());
                        Rows.checkId(id, value);
                    })
                    .join();
        } while (System.nanoTime() < end);
        return Map.of(
                Metric.LOADS, (double) turn.table().loads() / stampedes,
                Metric.WAIT, waits.getIntervalHistogram().getValueAtPercentile(50) / 1e6);
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.WAIT, Metric.LOADS);
    }
}
