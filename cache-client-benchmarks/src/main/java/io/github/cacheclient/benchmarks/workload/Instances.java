package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.Door;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.subject.Site;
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
    private @Nullable Site site;

    Instances(Library library, Table table) {
        this.library = library;
        this.table = table;
    }

    Subject subject(Site site, int index) {
        if (!site.equals(this.site)) {
            keep(0);
            this.site = site;
        }
        while (running.size() <= index) {
            running.add(new Instance(library.start(site, table), new HashMap<>()));
        }
        return running.get(index).subject();
    }

    Cache cache(Site site, int index, Door door, Shape shape) {
        Subject subject = subject(site, index);
        return running.get(index)
                .caches()
                .computeIfAbsent(door + " " + shape, key -> subject.open(door, library.prefix(door, shape), shape));
    }

    /** Closes all but the first {@code count}. */
    void keep(int count) {
        while (running.size() > count) {
            running.remove(running.size() - 1).subject().close();
        }
    }
}
