package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Times one kind of call, made again and again by one caller on {@code size} ids. */
public record OneCaller(Call call, Cache.Variant variant, Shape shape, int size) implements Workload {
    private static final int LEAST_CALLS = 3;

    /** What is called. */
    public enum Call {
        GET,
        GET_IF_PRESENT,
        GET_ALL,
        /** A {@code get} of a new id, or a {@code getAll} of several. */
        MISS,
        PUT,
        EVICT_ALL,
        EVICT_TAG,
        CLEAR;

        boolean evicts() {
            return this == EVICT_ALL || this == EVICT_TAG || this == CLEAR;
        }
    }

    @Override
    public Map<Metric, Double> run(Turn turn) {
        Cache cache = turn.cache(shape).with(variant);
        turn.table().serve(shape::create);
        long first = Rows.unusedIds();
        Object value = shape.create(first);
        Set<Long> ids = idsFrom(first);
        long loads = 0;
        if (call != Call.PUT && call != Call.MISS) {
            check(ids, read(cache, ids));
            loads += size;
        }
        Histogram times = new Histogram(3);
        long end = System.nanoTime() + turn.length().toNanos();
        while (times.getTotalCount() < LEAST_CALLS || System.nanoTime() < end) {
            if (call == Call.MISS) {
                ids = idsFrom(first + loads);
            }
            if (call.evicts()) {
                // This read queues behind the last read's write-backs, which the eviction would otherwise pay for.
                cache.getIfPresent(-1L);
            }
            long start = System.nanoTime();
            Map<Long, ?> answer = make(cache, ids, value);
            times.recordValue(System.nanoTime() - start);
            // What a write did shows in the loads of the read after it.
            check(ids, answer != null ? answer : read(cache, ids));
            loads += call == Call.MISS || call.evicts() ? size : 0;
            Rows.checkLoads(turn.table().loads(), loads);
        }
        check(ids, read(cache, ids));
        Rows.checkLoads(turn.table().loads(), loads);
        return Map.of(Metric.P50, times.getValueAtPercentile(50) / 1e3);
    }

    /** Makes the call, and returns what it read, or null if it was a write. */
    private @Nullable Map<Long, ?> make(Cache cache, Set<Long> ids, Object value) {
        Long id = ids.iterator().next();
        switch (call) {
            case GET, MISS -> {
                return read(cache, ids);
            }
            case GET_IF_PRESENT -> {
                return Collections.singletonMap(id, cache.getIfPresent(id));
            }
            case GET_ALL -> {
                return cache.getAll(ids);
            }
            case PUT -> cache.put(id, value);
            case EVICT_ALL -> cache.evictAll(ids);
            case EVICT_TAG -> cache.evictLists();
            case CLEAR -> cache.clear();
        }
        return null;
    }

    private Set<Long> idsFrom(long first) {
        return LongStream.range(first, first + size).boxed().collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Map<Long, ?> read(Cache cache, Set<Long> ids) {
        Long id = ids.iterator().next();
        return size == 1 ? Collections.singletonMap(id, cache.get(id)) : cache.getAll(ids);
    }

    private static void check(Set<Long> ids, Map<Long, ?> answer) {
        ids.forEach(id -> Rows.checkId(id, answer.get(id)));
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.P50);
    }
}
