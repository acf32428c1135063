package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.Deployment;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.subject.Subject;
import io.github.cacheclient.benchmarks.subject.Table;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The running instances of a JVM's subject. The first outlives a scenario, for as long as Redis is the same. */
final class Instances {
    private record Instance(Subject subject, Map<String, Cache> caches) {}

    private final Library library;
    private final Table table;
    private final List<Instance> running = new ArrayList<>();
    private @Nullable Deployment deployment;

    Instances(Library library, Table table) {
        this.library = library;
        this.table = table;
    }

    Subject subject(Deployment deployment, int index) {
        if (!deployment.equals(this.deployment)) {
            keep(0);
            this.deployment = deployment;
        }
        while (running.size() <= index) {
            running.add(new Instance(library.start(deployment, table), new HashMap<>()));
        }
        return running.get(index).subject();
    }

    Cache cache(Deployment deployment, int index, Api api, Shape shape) {
        Subject subject = subject(deployment, index);
        return running.get(index)
                .caches()
                .computeIfAbsent(api + " " + shape, key -> subject.open(api, library.prefix(api, shape), shape));
    }

    /** Closes all but the first {@code count}. */
    void keep(int count) {
        while (running.size() > count) {
            running.remove(running.size() - 1).subject().close();
        }
    }
}
