package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.util.Assert;

/** Reads of rows that were never read before, from a loader that costs nothing. */
public record Misses() implements Traffic {
    @Override
    public Calls prepare(Turn turn) {
        turn.site().flush();
        Cache cache = turn.cache(Shape.BEAN);
        turn.table().serve(Shape.BEAN::create);
        long first = Rows.unusedIds();
        AtomicLong next = new AtomicLong(first);
        Runnable call = () -> {
            long id = next.getAndIncrement();
            Rows.checkId(id, cache.get(id));
        };
        return new Calls(() -> call, calls -> {
            // A sample is read again: had a row not been stored, it would be loaded twice.
            for (long id = first; id < first + calls; id += 1 + calls / 50) {
                Rows.checkEquals(Shape.BEAN, id, cache.get(id));
            }
            Rows.checkLoads(turn.table().loads(), calls);
            // The sample alone would pass a subject that kept the rows in its own memory.
            Assert.state(turn.site().keysStored() >= calls, "Some rows never reached Redis");
            turn.site().flush();
        });
    }
}
