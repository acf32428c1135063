package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Reads of rows that were never read before, from a loader that costs nothing. */
public record Misses() implements Traffic {
    @Override
    public Calls prepare(Turn turn) {
        turn.deployment().flush();
        Cache cache = turn.cache(Shape.BEAN);
        turn.table().serve(Shape.BEAN::create);
        long first = Rows.unusedIds();
        AtomicLong next = new AtomicLong(first);
        InFlight inFlight = new InFlight(cache, Shape.BEAN);
        LongConsumer read = turn.order().api() == Api.ASYNC ? inFlight::read : id -> Rows.checkId(id, cache.get(id));
        return new Calls(() -> () -> read.accept(next.getAndIncrement()), calls -> {
            inFlight.finish();
            Rows.checkStored(turn, first, calls, 0);

            turn.deployment().flush();
        });
    }
}
