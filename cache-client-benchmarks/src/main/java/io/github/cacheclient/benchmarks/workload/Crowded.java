package io.github.cacheclient.benchmarks.workload;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.openjdk.jmh.infra.Blackhole;

/** Another workload, beside one thread for each core that never rests. A caller that gives up its core pays here. */
public record Crowded(Workload workload) implements Workload {
    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        Callers crowd = Callers.start(Runtime.getRuntime().availableProcessors(), index -> {
            while (!over.get()) {
                Blackhole.consumeCPU(1_000);
            }
        });
        try {
            Map<Metric, Double> figures = new EnumMap<>(workload.run(turn));
            // It would be mostly the crowd's.
            figures.remove(Metric.CPU);
            return figures;
        } finally {
            over.set(true);
            crowd.join();
        }
    }

    @Override
    public List<Metric> judgedBy() {
        return workload.judgedBy();
    }
}
