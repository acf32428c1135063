package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.springframework.util.Assert;
import redis.clients.jedis.Jedis;

/**
 * Times a write that evicts its row and invalidates every cached list. It empties Redis afterwards.
 *
 * @param lists how many lists are cached at the start; ten of them are cached again before each write
 * @param unrelatedKeys how many keys of other programs Redis holds
 */
public record ListWrites(int lists, int unrelatedKeys) implements Workload {
    private static final int HOT_LISTS = 10;
    private static final int BATCH = 1_000;
    private static final int LEAST_WRITES = 10;
    private static final String POPULATE = "for i = 1, tonumber(ARGV[1]) do redis.call('SET', ARGV[2] .. i, i) end";

    @Override
    public Map<Metric, Double> run(Turn turn) {
        Cache cache = turn.cache(Shape.BYTES_50);
        turn.table().serve(Shape.BYTES_50::create);
        try (Jedis redis = turn.deployment().connect()) {
            // It is filled in parts, or the subjects would take the long script for an outage.
            for (int from = 0; from < unrelatedKeys; from += 10 * BATCH) {
                redis.eval(POPULATE, 0, "" + 10 * BATCH, "unrelated:" + from + ":");
            }
            for (long from = HOT_LISTS; from < lists; from += BATCH) {
                cache.getAll(LongStream.range(from, Math.min(lists, from + BATCH))
                        .boxed()
                        .collect(Collectors.toSet()));
            }
            Assert.state(redis.dbSize() >= lists - HOT_LISTS + unrelatedKeys, "Redis does not hold the keys");
            return time(turn, cache);
        } finally {
            turn.deployment().flush();
        }
    }

    private static Map<Metric, Double> time(Turn turn, Cache cache) {
        Histogram times = new Histogram(3);
        long end = System.nanoTime() + 3 * turn.length().toNanos();
        while (times.getTotalCount() < LEAST_WRITES || System.nanoTime() < end) {
            long loads = turn.table().loads();
            LongStream.range(0, HOT_LISTS).forEach(id -> Rows.checkId(id, cache.get(id)));
            Rows.checkLoads(turn.table().loads() - loads, HOT_LISTS);
            long start = System.nanoTime();
            cache.evict(-1L);
            cache.evictLists();
            times.recordValue(System.nanoTime() - start);
        }
        return Schedule.percentiles(times);
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.P50);
    }

    @Override
    public boolean isTiming() {
        return false;
    }
}
