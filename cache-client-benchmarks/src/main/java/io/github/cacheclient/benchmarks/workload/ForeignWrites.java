package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.value.Shape;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/**
 * Another program writes 50,000 keys a second under the prefix of an idle instance, 10 to a pipeline. The writer's own
 * processor time is left out, so what remains is the cost of hearing about the writes.
 */
public record ForeignWrites() implements Workload {
    private static final int BATCH = 10;
    private static final long INTERVAL_NANOS = 200_000;

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Rows.filled(turn, Shape.BEAN);
        String prefix = turn.prefix(Shape.BEAN);
        String value = "x".repeat(430);
        try (Jedis redis = turn.deployment().connect();
                Pipeline pipeline = redis.pipelined()) {
            Rows.await(() -> redis.info("clients").matches("(?s).*tracking_clients:[1-9].*"), "Nobody is tracking");
            long writes = 0;
            Usage before = Usage.now(turn.deployment()).withoutThisThread();
            long start = System.nanoTime();
            for (long due = start; due < start + turn.length().toNanos(); due += INTERVAL_NANOS) {
                Schedule.sleepUntil(due);
                for (int i = 0; i < BATCH; i++) {
                    pipeline.set(prefix + (Shape.BEAN.keys() + writes++ % 10_000), value);
                }
                pipeline.sync();
            }
            long nanos = System.nanoTime() - start;
            Map<Metric, Double> figures =
                    Usage.now(turn.deployment()).withoutThisThread().perCall(before, writes);
            // The JVM's time comes in ticks, so that of an idle one can come out just below zero.
            figures.merge(Metric.CPU, 0.0, Math::max);
            figures.put(Metric.CALLS, writes * 1e9 / nanos);
            return figures;
        }
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.REDIS_CPU, Metric.CPU);
    }
}
