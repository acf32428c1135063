package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.benchmarks.value.Shop;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.springframework.util.Assert;

/** Times from the start of an eviction on one instance to the start of the first fresh read on another. */
public record Invalidation() implements Workload {
    private static final int ROWS = 100;
    private static final long PATIENCE = Duration.ofSeconds(5).toNanos();

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Cache writer = turn.cache(0, Shape.BEAN);
        Cache reader = turn.cache(1, Shape.BEAN);
        AtomicLong version = new AtomicLong();
        turn.table().serve(id -> Shape.shop(id, version.get()));
        Histogram delays = new Histogram(3);
        long end = System.nanoTime() + turn.length().toNanos();
        do {
            long first = Rows.unusedIds();
            holdLocally(turn, reader, first);
            for (long id = first; id < first + ROWS; id++) {
                long fresh = version.incrementAndGet();
                long start = System.nanoTime();
                writer.evict(id);
                long asked = System.nanoTime();
                while (((Shop) Objects.requireNonNull(reader.get(id))).getVersion() < fresh) {
                    Assert.state(asked - start < PATIENCE, "An eviction never reached the other instance");
                    LockSupport.parkNanos(1_000);
                    asked = System.nanoTime();
                }
                delays.recordValue(asked - start);
            }
        } while (System.nanoTime() < end);
        return Schedule.percentiles(delays);
    }

    /** Reads the rows until none of the reads reaches Redis: without a local copy there is nothing to invalidate. */
    private static void holdLocally(Turn turn, Cache reader, long first) {
        long start = System.nanoTime();
        double before;
        long loads;
        do {
            Assert.state(System.nanoTime() - start < PATIENCE, "The local tier does not hold the rows");
            before = turn.deployment().keysRead();
            loads = turn.table().loads();
            for (long id = first; id < first + ROWS; id++) {
                Rows.checkId(id, reader.get(id));
            }
        } while (turn.table().loads() > loads || turn.deployment().keysRead() > before);
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.P99);
    }
}
