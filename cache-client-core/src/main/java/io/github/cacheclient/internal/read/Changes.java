package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Op;
import io.github.cacheclient.internal.redis.Redis;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Sweep;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Applies changes to Redis, and then to what this JVM holds. In that order, because until Redis has the change, or it
 * is queued, a reader could bring the old value back.
 */
final class Changes {
    private final Redis redis;
    private final LocalTiers localTiers;
    private final OutageFlights outage;

    Changes(Redis redis, LocalTiers localTiers, OutageFlights outage) {
        this.redis = redis;
        this.localTiers = localTiers;
        this.outage = outage;
    }

    /** Stores the changes that have a value and whose fence holds, and evicts the rest. */
    void apply(List<Change> changes) {
        long since = System.nanoTime();
        List<Eviction> plain = new ArrayList<>();
        List<Runnable> outcomes = new ArrayList<>();
        List<Eviction> instead = new ArrayList<>();
        for (Change change : changes) {
            if (change.store() == null) {
                plain.add(change.eviction());
            } else {
                List<Op> adds = prepare(change);
                Op store = redis.send(change.store());
                outcomes.add(() -> settle(
                        change, adds, since, instead, () -> Replies.isYes(redis.await(store, change.key(), since))));
            }
        }
        try {
            redis.evictions().apply(plain);
        } finally {
            finish(changes, outcomes, instead);
        }
    }

    /** Makes an unconditional {@code write}, and evicts the key if that fails. */
    void overwrite(Change change, Runnable write) {
        long since = System.nanoTime();
        List<Op> adds = prepare(change);
        List<Eviction> instead = new ArrayList<>();
        Runnable outcome = () -> settle(change, adds, since, instead, () -> {
            write.run();
            return true;
        });
        finish(List.of(change), List.of(outcome), instead);
    }

    private List<Op> prepare(Change change) {
        redis.evictions().remember(change.eviction());
        return redis.sendAll(change.filterAdds());
    }

    private void settle(Change change, List<Op> adds, long since, List<Eviction> instead, BooleanSupplier stored) {
        try {
            if (stored.getAsBoolean()) {
                adds.forEach(add -> redis.await(add, add.key(), since));
                return;
            }
        } catch (RedisFailure e) {
            if (e.outcomeUnknown()) {
                redis.evictions().queue(change.eviction());
                return;
            }
        }
        instead.add(change.eviction());
    }

    /** One outcome that throws does not keep the others from being settled. */
    private void finish(List<Change> changes, List<Runnable> outcomes, List<Eviction> instead) {
        List<Runnable> steps = new ArrayList<>(outcomes);
        steps.add(() -> redis.evictions().apply(instead));
        steps.add(() -> changes.forEach(change -> forget(change.key())));
        runAll(steps);
    }

    /** Runs every step, and then throws what the first to fail threw. */
    static void runAll(List<Runnable> steps) {
        RuntimeException first = null;
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** Sends the write-backs of a committed transaction. One that fails only costs a later miss. */
    void fill(List<Request> stores, Runnable meanwhile) {
        long since = System.nanoTime();
        List<Op> sent = redis.sendAll(stores);
        meanwhile.run();
        try {
            sent.forEach(store -> redis.await(store, store.key(), since));
        } catch (RedisFailure e) {
            // The node reports its own trouble.
        }
    }

    long clear(Sweep sweep) {
        try {
            return redis.evictions().clear(sweep);
        } finally {
            localTiers.invalidateUnder(sweep.prefix());
            outage.evict(sweep);
        }
    }

    private void forget(Key key) {
        localTiers.invalidate(key);
        outage.evict(key);
    }
}
