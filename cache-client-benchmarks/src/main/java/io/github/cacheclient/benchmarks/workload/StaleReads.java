package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.benchmarks.value.Shop;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.util.Assert;
import redis.clients.jedis.Jedis;

/**
 * 16 threads read 16 rows, whose loads take 1 to 5 ms, while one row is updated and evicted every 2 ms. A read is stale
 * if it yields a version older than one whose eviction had returned before the read began.
 */
public record StaleReads(boolean bareDel) implements Workload {
    private static final int ROWS = 16;

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Cache cache = turn.cache(Shape.BEAN);
        long firstId = Rows.unusedIds();
        AtomicLongArray committed = new AtomicLongArray(ROWS);
        AtomicLongArray evicted = new AtomicLongArray(ROWS);
        turn.table().serve(id -> {
            Shop row = Shape.shop(id, committed.get((int) (id - firstId)));
            Schedule.sleepUntil(System.nanoTime() + ThreadLocalRandom.current().nextLong(1_000_000, 5_000_000));
            return row;
        });
        // Connects the subject before the clock starts.
        Rows.checkId(firstId, cache.get(firstId));
        LongAdder reads = new LongAdder();
        LongAdder stale = new LongAdder();
        long start = System.nanoTime();
        long end = start + 2 * turn.length().toNanos();
        Callers readers = Callers.start(16, index -> {
            while (System.nanoTime() < end) {
                int row = ThreadLocalRandom.current().nextInt(ROWS);
                long floor = evicted.get(row);
                Shop shop = (Shop) Objects.requireNonNull(cache.get(firstId + row));
                Rows.checkId(firstId + row, shop);
                reads.increment();
                stale.add(shop.getVersion() < floor ? 1 : 0);
            }
        });
        try (Jedis redis = turn.deployment().connect()) {
            for (long due = start; due < end; due += 2_000_000) {
                Schedule.sleepUntil(due);
                int row = ThreadLocalRandom.current().nextInt(ROWS);
                long version = committed.incrementAndGet(row);
                if (bareDel) {
                    redis.del(turn.prefix(Shape.BEAN) + (firstId + row));
                } else {
                    cache.evict(firstId + row);
                }
                evicted.set(row, version);
            }
            readers.join();
            Rows.checkId(firstId, cache.get(firstId));
            Rows.checkId(firstId, cache.get(firstId));
            Assert.state(redis.exists(turn.prefix(Shape.BEAN) + firstId), "The subject does not use the expected key");
        }
        return Map.of(
                Metric.STALE,
                100.0 * stale.sum() / reads.sum(),
                Metric.ANSWERED,
                reads.doubleValue(),
                Metric.LOADS,
                (double) turn.table().loads());
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.STALE);
    }

    @Override
    public boolean isTiming() {
        return false;
    }
}
