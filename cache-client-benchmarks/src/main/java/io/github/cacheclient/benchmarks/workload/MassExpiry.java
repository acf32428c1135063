package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.springframework.util.Assert;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Response;
import redis.clients.jedis.Transaction;

/** Loads 10,000 rows together, and finds the second in which most of them expire. */
public record MassExpiry() implements Workload {
    private static final int ROWS = 10_000;

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Cache cache = turn.cache(Shape.BEAN);
        turn.table().serve(Shape.BEAN::create);
        long first = Rows.unusedIds();
        Rows.forEach(ROWS, index -> Rows.checkId(first + index, cache.get(first + index)));
        // A read goes behind the writes of a subject that does not wait for them.
        Rows.checkId(first, cache.get(first));
        try (Jedis redis = turn.deployment().connect();
                Transaction atOnce = redis.multi()) {
            List<Response<Long>> ttls = LongStream.range(first, first + ROWS)
                    .mapToObj(id -> atOnce.ttl(turn.prefix(Shape.BEAN) + id))
                    .toList();
            atOnce.exec();
            Map<Long, Long> bySecond =
                    ttls.stream().collect(Collectors.groupingBy(Response::get, Collectors.counting()));
            Assert.state(Collections.min(bySecond.keySet()) > 0, "A row is missing from Redis, or has no TTL");
            return Map.of(Metric.EXPIRING, (double) Collections.max(bySecond.values()));
        }
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.EXPIRING);
    }

    @Override
    public boolean isTiming() {
        return false;
    }
}
