package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.value.Shape;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Hits at a fixed rate: half the peak of the fastest peer. */
public record HalfLoad() implements Workload {
    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Traffic.Calls calls = new Hits(Shape.BEAN).prepare(turn);
        double rate = turn.order().peakRate() / 2;
        Usage before = Usage.now(turn.deployment());
        Histogram latencies = Schedule.run(calls, rate, turn.length());
        Map<Metric, Double> figures = Usage.now(turn.deployment()).perCall(before, latencies.getTotalCount());
        figures.putAll(Schedule.percentiles(latencies));
        figures.put(Metric.RATE, rate);
        return figures;
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.P99, Metric.CPU);
    }
}
