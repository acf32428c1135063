package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.Subject;
import io.github.cacheclient.benchmarks.value.Shape;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/** Puts rows in a cache, and checks those that come out. */
final class Rows {
    private static final AtomicLong UNUSED = new AtomicLong(1_000_000_000);

    private Rows() {}

    /** Returns the first of ten million ids that this JVM has never asked for. */
    static long unusedIds() {
        return UNUSED.getAndAdd(10_000_000);
    }

    /** Caches every row of the shape, unless an earlier turn's are still in Redis. */
    static Cache filled(Turn turn, Shape shape) throws Exception {
        Cache cache = turn.cache(shape);
        turn.table().serve(shape::create);
        String marker = "filled:" + turn.prefix(shape) + turn.deployment().topology();
        try (Jedis redis = turn.deployment().connect()) {
            // The braces pin the marker to a slot of the first master.
            if (!redis.exists("{b}" + marker)) {
                if (turn.order().api() == Api.FILTERED) {
                    cache.buildFilter(shape.keys());
                }
                forEach(shape.keys(), cache::fill);
                // Brings the rows into a local tier, and waits for a subject that writes behind its callers.
                forEach(shape.keys(), id -> checkEquals(shape, id, cache.get(id)));
                redis.set("{b}" + marker, "", SetParams.setParams().ex(Subject.TTL.toSeconds() / 2));
            }
        }
        turn.table().serve(shape::create);
        return cache;
    }

    /** Calls {@code action} for the ids below {@code count}, from several threads. */
    static void forEach(int count, Consumer<Long> action) throws Exception {
        int threads = Math.min(64, Math.max(1, count / 16));
        Callers.start(threads, index -> {
                    for (long id = index; id < count; id += threads) {
                        action.accept(id);
                    }
                })
                .join();
    }

    /** The check that is cheap enough for every call. */
    static void checkId(long id, @Nullable Object value) {
        if (value == null || Shape.idOf(value) != id) {
            throw new IllegalStateException("Id " + id + " yielded " + (value == null ? "null" : "another's value"));
        }
    }

    static void checkEquals(Shape shape, Long id, @Nullable Object value) {
        Assert.state(shape.create(id).equals(value), () -> "Id " + id + " yielded a value unlike its row");
    }

    /** Gives work that goes on behind the callers, such as a write-back, two seconds to end. */
    static void await(BooleanSupplier done, String otherwise) {
        long deadline = System.nanoTime() + Duration.ofSeconds(2).toNanos();
        while (!done.getAsBoolean()) {
            Assert.state(System.nanoTime() < deadline, otherwise);
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }

    /** Checks that {@code count} rows from {@code first} on were each loaded once, and have reached Redis. */
    static void checkStored(Turn turn, long first, long count, long otherKeys) {
        checkLoads(turn.table().loads(), count);
        await(() -> turn.deployment().keysStored() >= count + otherKeys, "Some rows never reached Redis");
        // A key may hold only a lock, so another instance reads a sample, and must not have to load it.
        Cache other = turn.cache(1, Shape.BEAN);
        for (long id = first + count - 1; id >= first; id -= 1 + count / 50) {
            checkEquals(Shape.BEAN, id, other.get(id));
        }
        checkLoads(turn.table().loads(), count);
    }

    static void checkLoads(long loads, long expected) {
        Assert.state(loads == expected, () -> loads + " loads, where the scenario has " + expected);
    }
}
