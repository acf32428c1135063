package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.concurrent.atomic.AtomicLong;

/** Evictions of distinct keys, of which the first hundred are cached. */
public record Evictions() implements Traffic {
    private static final int CACHED = 100;

    @Override
    public Calls prepare(Turn turn) {
        Cache cache = turn.cache(Shape.BEAN);
        turn.table().serve(Shape.BEAN::create);
        long first = Rows.unusedIds();
        read(cache, first, CACHED);
        AtomicLong next = new AtomicLong(first);
        return new Calls(() -> () -> cache.evict(next.getAndIncrement()), calls -> {
            read(cache, first, CACHED);
            Rows.checkLoads(turn.table().loads(), CACHED + Math.min(CACHED, calls));
        });
    }

    private static void read(Cache cache, long first, int count) {
        for (long id = first; id < first + count; id++) {
            Rows.checkId(id, cache.get(id));
        }
    }
}
