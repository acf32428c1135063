package io.github.cacheclient.behaviour;

import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rows behind the cache. Each positive id has one, named "old" until it is renamed; other ids have none. */
final class Table {
    final Queue<Long> loadedIds = new ConcurrentLinkedQueue<>();
    final Queue<Set<Long>> batches = new ConcurrentLinkedQueue<>();
    private final Map<Long, String> names = new ConcurrentHashMap<>();

    /** Updates or inserts. */
    void rename(long id, String name) {
        names.put(id, name);
    }

    Shop load(Long id) {
        loadedIds.add(id);
        String name = names.getOrDefault(id, id > 0 ? "old" : null);
        return name == null ? null : new Shop(id, name);
    }

    Map<Long, Shop> loadAll(Set<Long> ids) {
        batches.add(Set.copyOf(ids));
        return ids.stream()
                .map(this::load)
                .filter(Objects::nonNull)
                .collect(Collectors.toMap(Shop::getId, shop -> shop));
    }

    /** A loader that reads its row, and then is slow. */
    Function<Long, Shop> heldAt(Gate gate) {
        return id -> gate.passWith(load(id));
    }

    int loads() {
        return loadedIds.size();
    }
}
