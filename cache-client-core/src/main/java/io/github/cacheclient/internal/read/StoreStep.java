package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Region;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import io.github.cacheclient.internal.write.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes loaded values back behind their fences, and hands them to those who share the loads. */
@SuppressWarnings("FutureReturnValueIgnored") // A lease that no write has consumed is freed without waiting.
final class StoreStep {
    private final Redis redis;
    private final LeasedLoads leased;
    private final OutageLoads outage;
    private final WriteBacks writeBacks;

    StoreStep(Redis redis, LeasedLoads leased, OutageLoads outage, WriteBacks writeBacks) {
        this.writeBacks = writeBacks;
        this.redis = redis;
        this.leased = leased;
        this.outage = outage;
    }

    <ID> Round start(Read<ID, ?> read, List<KeyRead<ID>> keys) {
        Round round = new Round(keys.size());
        Map<Tag, Long> longestTtls = new HashMap<>();
        boolean waits = false;
        for (KeyRead<ID> key : keys) {
            KeyState.Store store = (KeyState.Store) key.state;
            PendingReply reply = write(read, key.key, store);
            share(store.shared(), store.entry());
            if (reply == null) {
                round.then(() -> {
                    end(read.path, store.shared(), false);
                    return new KeyState.Done(store.value(), KeyState.Outcome.NOT_STORED);
                });
                continue;
            }
            long ttl = store.entry().ttlMillis;
            store.entry()
                    .tags()
                    .forEach(tag -> longestTtls.merge(tag, ttl, (a, b) -> a == 0 || b == 0 ? 0 : Math.max(a, b)));
            if (leaveToBacklog(read, key.key, store, reply)) {
                round.then(new KeyState.Done(store.value(), KeyState.Outcome.STORED));
            } else {
                waits = true;
                round.await(reply);
                round.then(() -> new KeyState.Done(
                        store.value(), confirm(read.path, read.keyspace.region, store.shared(), reply)));
            }
        }
        List<PendingReply> prolonged = new ArrayList<>();
        longestTtls.forEach((tag, ttl) -> prolonged.add(redis.send(TagVersions.prolong(tag, ttl))));
        if (waits) {
            round.awaitAll(prolonged);
        }
        // A driver flushes only before it waits, and a reply that has failed at once is no reason to wait.
        round.afterwards(redis::flush);
        return round;
    }

    /**
     * Spares the caller the wait for a write-back, and says whether it did. That takes a lease in the value's own key, for
     * which other instances wait. A marker, or a side key under interop, would let them load again meanwhile.
     */
    private boolean leaveToBacklog(Read<?, ?> read, Key key, KeyState.Store store, PendingReply reply) {
        SharedLoad shared = store.shared();
        Fence fence = Objects.requireNonNull(store.fence());
        if (read.purpose != Purpose.GET
                || shared == null
                || !shared.isFencedByItsLease()
                || !fence.key.equals(key)
                || !writeBacks.hasRoomFor(store.entry().content)) {
            return false;
        }
        // The backlog's bound counts bytes alone, so the callback must not hold the read, with its loader and values.
        ReadPath path = read.path;
        Region region = read.keyspace.region;
        if (!writeBacks.tryAdd(key, fence, store.entry().content, reply, () -> confirm(path, region, shared, reply))) {
            return false;
        }
        shared.outliveCall();
        return true;
    }

    /** Sends the write, unless it has no fence or must wait for a commit. */
    private @Nullable PendingReply write(Read<?, ?> read, Key key, KeyState.Store store) {
        Fence fence = store.fence();
        TransactionBuffer transaction = read.scope.transaction();
        if (fence == null) {
            return null;
        }
        Entry entry = store.entry();
        if (transaction == null) {
            return redis.send(entry.storeIf(key, fence));
        }
        if (transaction.beganAfter(fence.name)) {
            transaction.fillAtCommit(key, fence, entry);
        } else if (store.value() == null && Tokens.isMarker(fence.content)) {
            // A transaction's marker for an unknown id must not outstay the absence that it stands in for.
            redis.send(Request.of(Script.EXPIRE_IF, fence.key, fence.content, entry.ttlMillis));
            redis.flush();
        }
        return null;
    }

    private void share(@Nullable SharedLoad shared, Entry entry) {
        if (shared != null && shared.fence == null) {
            outage.settle(shared, entry.content, entry.freshMillis);
        } else if (shared != null) {
            shared.result.complete(SharedLoad.Result.of(entry.content));
        }
    }

    private KeyState.Outcome confirm(ReadPath path, Region region, @Nullable SharedLoad shared, PendingReply reply) {
        boolean stored;
        try {
            stored = Replies.isYes(PendingReply.resultOf(reply));
        } catch (RedisFailure e) {
            end(path, shared, false);
            return KeyState.Outcome.REDIS_FAILED;
        }
        if (!stored) {
            region.increment(Count.FENCED_WRITES);
        }
        end(path, shared, true);
        return stored ? KeyState.Outcome.STORED : KeyState.Outcome.NOT_STORED;
    }

    /** The load ends only now. Any earlier, a reader would take its lease for an orphan, and load again. */
    private void end(ReadPath path, @Nullable SharedLoad shared, boolean fenceGone) {
        if (shared != null && fenceGone && shared.isFencedByItsLease()) {
            leased.end(shared);
        } else if (shared != null) {
            path.release(shared);
        }
    }
}
