package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.benchmarks.value.Shop;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/**
 * Times one writer's evictions of a row that every instance has just read.
 *
 * @param inTransaction whether each is made in a transaction. Its commit costs nothing, so only the cache is timed.
 */
public record WriteLatency(int instances, boolean inTransaction) implements Workload {
    @Override
    public Map<Metric, Double> run(Turn turn) {
        List<Cache> caches = IntStream.range(0, instances)
                .mapToObj(instance -> turn.cache(instance, Shape.BEAN))
                .toList();
        TransactionTemplate transaction = new TransactionTemplate(new NoDatabase());
        AtomicLong version = new AtomicLong();
        turn.table().serve(id -> Shape.shop(id, version.get()));
        Long id = Rows.unusedIds();
        Histogram times = new Histogram(3);
        long end = System.nanoTime() + turn.length().toNanos();
        do {
            // The second read is the one that a local tier keeps.
            caches.forEach(cache -> checkVersion(cache, id, version.get()));
            caches.forEach(cache -> checkVersion(cache, id, version.get()));
            version.incrementAndGet();
            long start = System.nanoTime();
            if (inTransaction) {
                transaction.executeWithoutResult(status -> caches.get(0).evict(id));
            } else {
                caches.get(0).evict(id);
            }
            times.recordValue(System.nanoTime() - start);
        } while (System.nanoTime() < end);
        return Schedule.percentiles(times);
    }

    private static void checkVersion(Cache cache, Long id, long version) {
        Assert.state(
                cache.get(id) instanceof Shop shop && shop.getVersion() == version,
                "A read after an eviction was stale");
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.P50);
    }

    @SuppressWarnings("serial")
    private static final class NoDatabase extends AbstractPlatformTransactionManager {
        @Override
        protected Object doGetTransaction() {
            return this;
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }
}
