package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.value.Shape;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** Times 2,000 small hits a second while 4 threads read values of 1 MB as fast as they can. */
public record LargeBesideSmall() implements Workload {
    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Traffic.Calls large = new Hits(Shape.MB_1).prepare(turn);
        Traffic.Calls small = new Hits(Shape.BEAN).prepare(turn);
        AtomicBoolean over = new AtomicBoolean();
        LongAdder largeCalls = new LongAdder();
        long start = System.nanoTime();
        Callers neighbours = Callers.start(4, index -> {
            Runnable call = large.caller().get();
            while (!over.get()) {
                call.run();
                largeCalls.increment();
            }
        });
        Map<Metric, Double> figures = new EnumMap<>(Metric.class);
        try {
            figures.putAll(Schedule.percentiles(Schedule.run(small, 2_000, turn.length())));
        } finally {
            over.set(true);
            neighbours.join();
        }
        figures.put(Metric.LARGE_CALLS, largeCalls.sum() * 1e9 / (System.nanoTime() - start));
        return figures;
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.P99, Metric.LARGE_CALLS);
    }
}
