package io.github.cacheclient.benchmarks.workload;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** One way of measuring, with its parameters. It is sent to a subject's JVM and runs there. */
public interface Workload extends Serializable {
    /** Measures once. Throws if the subject gave a wrong answer, or did not do the work that is being timed. */
    Map<Metric, Double> run(Turn turn) throws Exception;

    /** The figures by which subjects are compared. */
    List<Metric> judgedBy();

    /** False for a count that does not depend on the JIT: it gets one round and no warm-up. */
    default boolean isTiming() {
        return true;
    }
}
