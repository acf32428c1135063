package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.subject.Deployment.Topology;
import io.github.cacheclient.benchmarks.workload.Throughput;
import io.github.cacheclient.benchmarks.workload.Workload;
import java.util.List;

/** One table of the report. It is chosen by its name or its group. */
record Scenario(
        String group,
        String name,
        String title,
        Topology topology,
        Pace pace,
        Workload workload,
        List<Entrant> entrants) {
    boolean needsVirtualThreads() {
        return workload instanceof Throughput throughput && throughput.virtual();
    }
}
