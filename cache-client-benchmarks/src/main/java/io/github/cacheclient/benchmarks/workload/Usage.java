package io.github.cacheclient.benchmarks.workload;

import com.sun.management.OperatingSystemMXBean;
import io.github.cacheclient.benchmarks.subject.Deployment;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.Map;

/** The processor time, in microseconds, that this whole JVM, Redis and the delay proxy have used. */
record Usage(double jvm, double redis, double proxy) {
    static Usage now(Deployment deployment) {
        boolean distant = deployment.topology() == Deployment.Topology.DISTANT;
        return new Usage(jvmMicros(), deployment.cpuMicros(), distant ? harnessMicros() : 0);
    }

    static double jvmMicros() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() / 1e3;
    }

    /** The harness started this JVM, and does nothing during a turn but run the proxy. */
    private static double harnessMicros() {
        return ProcessHandle.current()
                        .parent()
                        .flatMap(harness -> harness.info().totalCpuDuration())
                        .orElseThrow()
                        .toNanos()
                / 1e3;
    }

    /** Leaves out the calling thread, for a workload in which that thread stands for another program. */
    Usage withoutThisThread() {
        return new Usage(jvm - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e3, redis, proxy);
    }

    /** Returns what each call cost since {@code before}, in a map that takes further figures. */
    Map<Metric, Double> perCall(Usage before, long calls) {
        Map<Metric, Double> figures = new EnumMap<>(
                Map.of(Metric.CPU, (jvm - before.jvm) / calls, Metric.REDIS_CPU, (redis - before.redis) / calls));
        if (proxy > 0) {
            figures.put(Metric.PROXY_CPU, (proxy - before.proxy) / calls);
        }
        return figures;
    }
}
