package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.List;
import java.util.Map;

/** Loads 1,000 new values, and divides the growth of Redis's data among them. */
public record Memory(Shape shape) implements Workload {
    private static final int VALUES = 1_000;

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Cache cache = turn.cache(shape);
        turn.table().serve(shape::create);
        long first = Rows.unusedIds();
        double before = turn.deployment().dataBytes();
        for (int pass = 0; pass < 2; pass++) {
            // The second pass hits, and goes behind the writes of a subject that does not wait for them.
            for (long id = first; id < first + VALUES; id++) {
                Rows.checkId(id, cache.get(id));
            }
        }
        Rows.checkLoads(turn.table().loads(), VALUES);
        return Map.of(Metric.BYTES, (turn.deployment().dataBytes() - before) / VALUES);
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.BYTES);
    }

    @Override
    public boolean isTiming() {
        return false;
    }
}
