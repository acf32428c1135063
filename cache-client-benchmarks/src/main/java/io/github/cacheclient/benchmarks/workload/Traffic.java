package io.github.cacheclient.benchmarks.workload;

import java.io.Serializable;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** What the calls of a workload are. */
public interface Traffic extends Serializable {
    /** Brings Redis and the table into the state that the calls need. */
    Calls prepare(Turn turn) throws Exception;

    /**
     * Calls that are ready to be made.
     *
     * @param caller gives each thread its own way to make one call and check the answer
     * @param check is given the number of calls at the end, and throws if they did not do what they should
     */
    record Calls(Supplier<Runnable> caller, LongConsumer check) {}
}
