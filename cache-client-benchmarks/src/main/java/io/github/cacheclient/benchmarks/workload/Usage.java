package io.github.cacheclient.benchmarks.workload;

import com.sun.management.OperatingSystemMXBean;
import io.github.cacheclient.benchmarks.subject.Site;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.Map;

/** The processor time, in microseconds, that this whole JVM and Redis have used. */
record Usage(double jvm, double redis) {
    static Usage now(Site site) {
        return new Usage(jvmMicros(), site.cpuMicros());
    }

    static double jvmMicros() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() / 1e3;
    }

    /** Returns what each call cost since {@code before}, in a map that takes further figures. */
    Map<Metric, Double> perCall(Usage before, long calls) {
        return new EnumMap<>(
                Map.of(Metric.CPU, (jvm - before.jvm) / calls, Metric.REDIS_CPU, (redis - before.redis) / calls));
    }
}
