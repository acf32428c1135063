package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.lease.LeaseWatches;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tag.Stamp;
import io.github.cacheclient.internal.tag.TaggedEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Waits, within the load timeout, for a permit, for a load in this JVM, or for another instance's lease to go.
 *
 * <p>A batch answers none of its ids until it has them all, so it can close a cycle that the data does not have: the
 * loader of 1 and 2 reads 3, while that of 3 and 4 reads 1. Every such cycle has a nested read that waits for a batch. So
 * that wait is short, and the read then loads for itself. A read that a loader makes on another thread does not look
 * nested, so every wait for a batch ends early, though much later.
 */
final class WaitStep {
    private static final long NESTED_BATCH_WAIT = TimeUnit.MILLISECONDS.toNanos(200);

    /** A read that does not look nested waits for a batch for this share of the load timeout. */
    private static final int BATCH_WAIT_DIVISOR = 10;

    private final Redis redis;
    private final Time time;
    private final LeaseWatches watches;

    WaitStep(Redis redis, Time time) {
        this.redis = redis;
        this.time = time;
        this.watches = new LeaseWatches(redis, time);
    }

    /** One permit serves all the ids, which are then looked at again. */
    <ID> Round queue(Read<ID, ?> read, List<KeyRead<ID>> keys) {
        Key first = keys.get(0).key;
        CompletableFuture<?> granted = read.permit.enqueue(first);
        Round round = waitFor(granted, read.nanosLeft(), keys);
        for (KeyRead<ID> key : keys) {
            round.then(() -> {
                if (!granted.isDone()) {
                    throw read.timedOut("a permit to load " + first);
                }
                return KeyState.Fetch.after(((KeyState.Queue) key.state).miss(), 0);
            });
        }
        return round;
    }

    <ID> Round join(Read<ID, ?> read, List<KeyRead<ID>> keys) {
        read.permit.release();
        List<CompletableFuture<?>> running = new ArrayList<>();
        long patience = read.nanosLeft();
        for (KeyRead<ID> key : keys) {
            SharedLoad load = ((KeyState.Join) key.state).load();
            if (!load.result.isDone()) {
                running.add(load.result);
                patience = Math.min(patience, patienceFor(read, load));
            }
        }
        Round round = waitFor(Futures.all(running), patience, keys);
        read.keyspace.region.add(Count.WAITS, running.size());
        Map<SharedLoad.Result, Boolean> ownFailures = new HashMap<>(2);
        keys.forEach(key -> round.then(() -> joined(read, key, ownFailures)));
        return round;
    }

    private KeyState joined(Read<?, ?> read, KeyRead<?> key, Map<SharedLoad.Result, Boolean> ownFailures) {
        KeyState.Join join = (KeyState.Join) key.state;
        SharedLoad.Result result = join.load().result.getNow(null);
        if (result == null) {
            if (read.nanosLeft() <= 0) {
                throw read.timedOut("another caller to load " + key.key);
            }
            return patienceFor(read, join.load()) > 0
                    ? join
                    : new KeyState.Claim(join.miss().outOfPatience());
        }
        if (join.miss().kind() == Miss.Kind.INTENT && IntentClaims.beganBefore(join.load(), read)) {
            return KeyState.Fetch.after(join.miss(), 0);
        }
        // The failure of a batch is this read's own only if it would have loaded the same rows.
        if (result.failure != null
                && ownFailures.computeIfAbsent(result, failed -> read.asksForAll(failed.failedKeys))) {
            throw Futures.rethrow(result.failure);
        }
        if (result.content == null) {
            return KeyState.Fetch.after(join.miss(), 1);
        }
        Stored<?> stored = decoded(read, join.miss(), result.content);
        return stored == null ? new KeyState.Claim(Miss.PRIVATE) : KeyState.Done.found(stored.value());
    }

    /** One lease is watched for all the ids. The others are looked at again after it. */
    <ID> Round watch(Read<ID, ?> read, List<KeyRead<ID>> keys) {
        read.permit.release();
        KeyRead<ID> watched = keys.get(0);
        KeyState.Watch state = (KeyState.Watch) watched.state;
        long patience = Math.min(read.nanosLeft(), patienceFor(read, state));
        CompletableFuture<@Nullable Object> successor =
                watches.watch(state.lease(), read.keyspace.valueBytes(1), time.nanos() + patience);
        Round round = waitFor(successor, patience, keys);
        read.count(Count.WAITS);
        for (KeyRead<ID> key : keys) {
            KeyState.Watch each = (KeyState.Watch) key.state;
            round.then(() -> {
                if (successor.isDone() && !successor.isCancelled()) {
                    return key == watched || successor.isCompletedExceptionally()
                            ? afterLease(read, key.key, each, successor)
                            : KeyState.Fetch.after(each.miss(), 0);
                }
                if (read.nanosLeft() <= 0) {
                    throw read.timedOut("another instance to load " + watched.key);
                }
                if (patienceFor(read, each) > 0) {
                    return KeyState.Fetch.after(each.miss(), 0);
                }
                return new KeyState.Claim(
                        each.miss().kind() == Miss.Kind.INTENT
                                ? each.miss()
                                : each.miss().outOfPatience());
            });
        }
        return round;
    }

    /** The caller saw the lease, and this came after it, so it is as fresh as a read of the caller's own. */
    private KeyState afterLease(
            Read<?, ?> read, Key key, KeyState.Watch watch, CompletableFuture<@Nullable Object> successor) {
        byte[] content;
        try {
            content = (byte[]) PendingReply.resultOf(successor);
        } catch (RedisFailure e) {
            // Another id may be on a master that works, but the read has paid its one timeout.
            return new KeyState.Claim(Miss.OUTAGE);
        }
        if (watch.miss().kind() == Miss.Kind.INTENT) {
            return KeyState.Fetch.after(watch.miss(), 0);
        }
        Stored<?> stored = content == null || Tokens.isToken(content) ? null : decoded(read, watch.miss(), content);
        return stored != null && stored.expireAt() > redis.clockMillis(key)
                ? KeyState.Done.found(stored.value())
                : KeyState.Fetch.after(watch.miss(), 1);
    }

    private long patienceFor(Read<?, ?> read, KeyState.Watch watch) {
        if (watch.miss().kind() == Miss.Kind.INTENT) {
            return IntentClaims.patienceOf(read);
        }
        return Tokens.isBatch(watch.lease().name) ? patienceForBatch(read, read.waitingSince()) : Long.MAX_VALUE;
    }

    private long patienceFor(Read<?, ?> read, SharedLoad load) {
        return load.owner.batch() ? patienceForBatch(read, load.owner.since()) : Long.MAX_VALUE;
    }

    private long patienceForBatch(Read<?, ?> read, long since) {
        long now = time.nanos();
        RunningLoad enclosing = read.scope.enclosing();
        // The reads of one loader share the short wait, or a hundred of them would wait a hundred times.
        return enclosing != null && enclosing.isRunning()
                ? enclosing.firstWaitForBatch(now) + NESTED_BATCH_WAIT - now
                : since + read.timeoutNanos() / BATCH_WAIT_DIVISOR - now;
    }

    private Round waitFor(CompletableFuture<?> awaited, long nanos, List<?> keys) {
        Round round = new Round(keys.size());
        if (!awaited.isDone() && nanos > 0) {
            CompletableFuture<?> over = time.within(nanos, awaited);
            round.awaitLong(over, () -> over.complete(null));
        }
        return round;
    }

    /** Returns null if the content was written for another type, or does not have exactly the read's stamp. */
    private static <V> @Nullable Stored<V> decoded(Read<?, V> read, Miss miss, byte[] content) {
        Stamp stamp = miss.stamp();
        TaggedEntry entry = TaggedEntry.read(content);
        if (entry.versions.size() != stamp.versions().size() || !entry.hasAll(stamp.versions())) {
            return null;
        }
        StoredFormat<V> format = read.policy.format().at(stamp.generation());
        try {
            return (stamp.generation() == 0 ? format : format.markedOnly())
                    .read(entry.untagged, read.policy.writesEnvelopes());
        } catch (RuntimeException undecodable) {
            return null;
        }
    }
}
