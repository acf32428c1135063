package io.github.cacheclient.benchmarks.workload;

import java.io.Serializable;
import java.util.Map;

/** What a subject's JVM says to the harness. */
public sealed interface Reply extends Serializable {
    record Done(Map<Metric, Double> figures) implements Reply {}

    /** The end of a warm-up, which is {@code settled} unless the JIT was still busy when its time ran out. */
    record Warm(boolean settled) implements Reply {}

    record Failed(String reason) implements Reply {}

    /** A request in the middle of a turn, which the harness acknowledges with a byte. */
    record Freeze(boolean frozen) implements Reply {}
}
