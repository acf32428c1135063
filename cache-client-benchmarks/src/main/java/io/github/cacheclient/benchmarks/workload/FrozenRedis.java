package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Redis is frozen for 4 s under 200 threads that pause 10 ms between calls, with 1,000 rows whose loads take 5 ms. */
public record FrozenRedis() implements Workload {
    private static final int ROWS = 1_000;

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Cache cache = Rows.filled(turn, Shape.BEAN);
        AtomicInteger loading = new AtomicInteger();
        LongAccumulator mostLoading = new LongAccumulator(Math::max, 0);
        turn.table().serve(id -> {
            mostLoading.accumulate(loading.incrementAndGet());
            Schedule.sleepUntil(System.nanoTime() + Duration.ofMillis(5).toNanos());
            loading.decrementAndGet();
            return Shape.BEAN.create(id);
        });
        AtomicBoolean frozen = new AtomicBoolean();
        AtomicBoolean over = new AtomicBoolean();
        LongAdder answered = new LongAdder();
        LongAdder errors = new LongAdder();
        LongAccumulator slowest = new LongAccumulator(Math::max, 0);
        Callers callers = Callers.start(200, index -> {
            for (; !over.get(); Thread.sleep(10)) {
                long id = ThreadLocalRandom.current().nextLong(ROWS);
                long start = System.nanoTime();
                Object value;
                try {
                    value = cache.get(id);
                } catch (RuntimeException e) {
                    errors.increment();
                    continue;
                } finally {
                    slowest.accumulate(System.nanoTime() - start);
                }
                Rows.checkId(id, value);
                answered.add(frozen.get() ? 1 : 0);
            }
        });
        Thread.sleep(500);
        turn.setFrozen(true);
        // Replies that were already on their way are not answers of the outage.
        Thread.sleep(50);
        frozen.set(true);
        Thread.sleep(3_950);
        frozen.set(false);
        over.set(true);
        turn.setFrozen(false);
        callers.join();
        return Map.of(
                Metric.ANSWERED, answered.doubleValue(),
                Metric.ERRORS, errors.doubleValue(),
                Metric.SLOWEST, slowest.get() / 1e6,
                Metric.LOADS_AT_ONCE, mostLoading.doubleValue());
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.ANSWERED, Metric.SLOWEST);
    }

    @Override
    public boolean isTiming() {
        return false;
    }
}
