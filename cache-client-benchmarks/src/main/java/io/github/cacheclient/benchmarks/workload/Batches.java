package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Calls of {@code getAll} with {@code size} ids, of which {@code misses} were never read before. */
public record Batches(int size, int misses) implements Traffic {
    @Override
    public Calls prepare(Turn turn) throws Exception {
        Cache cache = Rows.filled(turn, Shape.BEAN);
        long first = Rows.unusedIds();
        AtomicLong unused = new AtomicLong(first);
        Runnable call = () -> {
            Set<Long> ids = new LinkedHashSet<>(2 * size);
            long hit = ThreadLocalRandom.current().nextInt(Shape.BEAN.keys() - size);
            long miss = unused.getAndAdd(misses);
            for (int i = 0; i < size; i++) {
                ids.add(i < misses ? miss + i : hit + i);
            }
            Map<Long, Object> found = cache.getAll(ids);
            ids.forEach(id -> Rows.checkId(id, found.get(id)));
        };
        return new Calls(() -> call, calls -> {
            if (misses == 0) {
                Rows.checkLoads(turn.table().loads(), 0);
            } else {
                Rows.checkStored(turn, first, calls * misses, Shape.BEAN.keys());
                turn.deployment().flush();
            }
        });
    }
}
