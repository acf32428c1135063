package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.Deployment;
import io.github.cacheclient.benchmarks.subject.Subject;
import io.github.cacheclient.benchmarks.subject.Table;
import io.github.cacheclient.benchmarks.value.Shape;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.Callable;

/** What a workload has to work with while its subject has the machine. */
public interface Turn {
    Order order();

    Table table();

    Subject subject(int instance);

    /** Returns what {@code start} made on this entrant's first turn. It is closed when the scenario ends. */
    <T extends AutoCloseable> T forScenario(Class<T> type, Callable<T> start) throws Exception;

    /** Returns a cache of one of the subject's instances, which start on demand and share only Redis. */
    Cache cache(int instance, Shape shape);

    String prefix(Shape shape);

    /** Has the harness freeze the standalone server, or thaw it. */
    void setFrozen(boolean frozen) throws IOException;

    default Cache cache(Shape shape) {
        return cache(0, shape);
    }

    default Deployment deployment() {
        return order().deployment();
    }

    default Duration length() {
        return order().length();
    }

    /**
     * A turn, as the harness asks for it.
     *
     * @param warmUp how long to go on running unmeasured turns while the JIT is busy; zero for one measured turn
     * @param peakRate the fastest peer's hits a second, where the workload needs it
     */
    record Order(Workload workload, Api api, Deployment deployment, Duration length, Duration warmUp, double peakRate)
            implements Serializable {}
}
