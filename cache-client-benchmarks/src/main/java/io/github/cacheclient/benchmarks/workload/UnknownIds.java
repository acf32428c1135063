package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.List;
import java.util.Map;
import org.springframework.util.Assert;
import redis.clients.jedis.Jedis;

/** Builds a filter of a million ids, then reads a million others, one at a time. */
public record UnknownIds() implements Workload {
    private static final int IDS = 1_000_000;

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        turn.deployment().flush();
        Cache cache = turn.cache(Shape.BEAN);
        turn.table().serve(id -> id < IDS ? Shape.BEAN.create(id) : null);
        long start = System.nanoTime();
        cache.buildFilter(IDS);
        long built = System.nanoTime();
        try (Jedis redis = turn.deployment().connect()) {
            long keys = redis.dbSize();
            Rows.forEach(IDS, index -> Assert.state(cache.get(IDS + index) == null, "An unknown id yielded a value"));
            Map<Metric, Double> figures = Map.of(
                    Metric.BUILD,
                    (built - start) / 1e6,
                    Metric.CALLS,
                    IDS * 1e9 / (System.nanoTime() - built),
                    Metric.LOADS,
                    (double) turn.table().loads(),
                    Metric.NEW_KEYS,
                    (double) (redis.dbSize() - keys));
            Rows.forEach(1_000, index -> Rows.checkId(index * 1_000, cache.get(index * 1_000)));
            return figures;
        }
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.LOADS, Metric.BUILD);
    }

    @Override
    public boolean isTiming() {
        return false;
    }
}
