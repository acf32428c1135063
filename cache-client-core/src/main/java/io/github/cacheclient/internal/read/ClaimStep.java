package io.github.cacheclient.internal.read;

import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.Lease;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tag.Stamp;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who loads each missing key, and what fences the write-back. */
@SuppressWarnings("FutureReturnValueIgnored") // A lease that was not won is freed without waiting.
final class ClaimStep {
    private final Redis redis;
    private final Keys keys;
    private final EntryEncoder entries;
    private final Tokens tokens;
    private final LeasedLoads loads;
    private final OutageClaims outage;
    private final IntentClaims intents;

    ClaimStep(Redis redis, Keys keys, EntryEncoder entries, Tokens tokens, LeasedLoads loads, OutageClaims outage) {
        this.redis = redis;
        this.keys = keys;
        this.entries = entries;
        this.tokens = tokens;
        this.loads = loads;
        this.outage = outage;
        this.intents = new IntentClaims(loads);
    }

    <ID> Round start(Read<ID, ?> read, List<KeyRead<ID>> missing) {
        Round round = new Round(missing.size());
        if (read.purpose == Purpose.PEEK) {
            missing.forEach(key -> round.then(KeyState.Done.SKIPPED));
            return round;
        }
        Claimant claimant = Claimant.of(read, missing.size());
        for (KeyRead<ID> key : missing) {
            Miss seen = ((KeyState.Claim) key.state).miss();
            if (seen.holdsOutdatedToken() && seen.waitsInVain() == 0) {
                // The token may be newer than the versions that were read beside it, so it is looked at once more.
                round.then(KeyState.Fetch.after(seen, 1));
                continue;
            }
            Miss miss = seen.holdsOutdatedToken() ? seen.unusable() : seen;
            KeyState decided = decide(claimant, key.key, miss);
            if (decided != null) {
                round.then(decided);
            } else {
                round.then(take(claimant, key.key, miss, round));
            }
        }
        return round;
    }

    /**
     * Claims a key that has not been looked at yet, as if it were empty, so that a miss takes one round trip less. Returns
     * null if an empty key would get no token of this read's now.
     */
    @Nullable
    Supplier<KeyState> ahead(Claimant claimant, Key key, Stamp stamp, Round round) {
        Miss presumed = new Miss(Miss.Kind.EMPTY, null, null, stamp, 0);
        return decide(claimant, key, presumed) == null ? take(claimant, key, presumed, round) : null;
    }

    /** Sends a token of the read's own, and returns what gives the next state once the round is over. */
    private Supplier<KeyState> take(Claimant claimant, Key key, Miss miss, Round round) {
        if (!claimant.sharesLoads()) {
            return mark(claimant, key, miss, round);
        }
        return miss.kind() == Miss.Kind.EXPIRED
                ? lockExpired(claimant, key, miss, round)
                : lease(claimant, key, miss, round);
    }

    /** Returns the next state, or null if the read must first put a token of its own in Redis. */
    private @Nullable KeyState decide(Claimant claimant, Key key, Miss miss) {
        Read<?, ?> read = claimant.read();
        if (!miss.isFromRedis()) {
            if (!read.purpose.servesCaller()) {
                return miss.kind() == Miss.Kind.OUTAGE ? KeyState.Done.UNREACHABLE : KeyState.Done.SKIPPED;
            }
            return miss.kind() == Miss.Kind.OUTAGE ? outage.claim(claimant, key) : KeyState.Load.alone(miss);
        }
        if (miss.kind() == Miss.Kind.INTENT) {
            return intents.claim(claimant, key, miss);
        }
        if (read.purpose == Purpose.REFRESH && miss.kind() != Miss.Kind.EXPIRED) {
            return KeyState.Done.SKIPPED;
        }
        if (!claimant.sharesLoads()) {
            TransactionBuffer transaction = read.scope.transaction();
            if (transaction != null && !transaction.storesLoads()) {
                return KeyState.Load.alone(miss);
            }
            return miss.fence() == null || miss.kind() == Miss.Kind.UNUSABLE ? null : behind(read, miss, miss.fence());
        }
        KeyState following = miss.lease() == null ? null : follow(claimant, miss, miss.lease());
        // No lease is held while queueing, because it could be what every running loader is waiting for.
        return following != null || read.permit.isAvailable() ? following : new KeyState.Queue(miss);
    }

    /** Acts on somebody's lease. Returns null if it is an orphan of this instance's, which nobody will finish. */
    private @Nullable KeyState follow(Claimant claimant, Miss miss, Fence lease) {
        Read<?, ?> read = claimant.read();
        SharedLoad local = loads.find(lease.name);
        if (local == null && miss.kind() == Miss.Kind.LEASE && tokens.isOwnLease(lease.content)) {
            return null;
        }
        if (!read.purpose.servesCaller()) {
            return KeyState.Done.SKIPPED;
        }
        // The lock of an expired value can be held for an older one, which has been evicted since.
        if (local != null && Objects.requireNonNull(miss.fence()).name.equals(local.fence)) {
            if (claimant.mayJoin(local) && (miss.waitsForLease() || local.result.isDone())) {
                return new KeyState.Join(miss, local);
            }
            // A loader that asks for its own key loads it again, and the outer call stores it.
            return read.scope.isInside(local) ? KeyState.Load.alone(miss) : borrow(claimant, miss);
        }
        boolean watches = miss.waitsForLease()
                && read.policy.strategy() != Strategy.PASS_THROUGH
                && !claimant.owner().holdsConnection();
        return watches ? new KeyState.Watch(miss, lease) : borrow(claimant, miss);
    }

    /** Loads behind the fence that is there, without a lease. The callers in this JVM who do so share one load. */
    private KeyState borrow(Claimant claimant, Miss miss) {
        Fence fence = Objects.requireNonNull(miss.fence());
        String name = (claimant.owner().holdsConnection() ? "borrowed with a connection " : "borrowed ") + fence.name;
        while (true) {
            SharedLoad earlier = loads.find(name);
            if (earlier != null && !claimant.read().purpose.servesCaller()) {
                return KeyState.Done.SKIPPED;
            }
            if (earlier != null) {
                return claimant.mayJoin(earlier) && miss.waitsForBorrower()
                        ? new KeyState.Join(miss, earlier)
                        : new KeyState.Load(miss, fence, null);
            }
            if (!claimant.read().permit.isAvailable()) {
                return new KeyState.Queue(miss);
            }
            SharedLoad own = loads.borrow(name, fence, claimant.owner());
            if (own != null) {
                return new KeyState.Load(miss, fence, claimant.read().own(own));
            }
        }
    }

    /** Puts a lease in place of what the key holds. */
    private Supplier<KeyState> lease(Claimant claimant, Key key, Miss miss, Round round) {
        Key tokenKey = entries.tokenKey(key);
        SharedLoad load = claimant.read().own(loads.open(tokenKey, null, miss.stamp(), claimant.owner()));
        CompletableFuture<Boolean> attempt = replace(key, miss, () -> loads.tryLock(load));
        PendingReply won = round.await(redis.bound(key, attempt));
        return () -> {
            try {
                if (Boolean.TRUE.equals(PendingReply.resultOf(won))) {
                    return new KeyState.Load(miss, Fence.ofToken(tokenKey, Objects.requireNonNull(load.fence)), load);
                }
                drop(load, attempt, entries.interop);
                return lostRace(miss);
            } catch (RedisFailure e) {
                // A token that Redis has not acknowledged may arrive after a later eviction, so it fences nothing.
                drop(load, attempt, entries.interop || e.outcomeUnknown());
                return new KeyState.Claim(Miss.OUTAGE);
            }
        };
    }

    /** Takes a lease in a key of its own, so that the expired value stays for those who serve it, and is the fence. */
    private Supplier<KeyState> lockExpired(Claimant claimant, Key key, Miss miss, Round round) {
        Fence expired = Objects.requireNonNull(miss.fence());
        Key lock = keys.own("lock:" + key.text());
        SharedLoad load = claimant.read().own(loads.open(lock, expired, Stamp.NONE, claimant.owner()));
        CompletableFuture<Boolean> attempt = loads.tryLock(load);
        // The winner looks again, since another instance may have rebuilt the value. A loser asks who won.
        PendingReply seen = round.await(redis.bound(
                key,
                attempt.thenCompose(
                        won -> redis.send(won ? Request.get(key, expired.content.length) : Request.get(lock, 0)))));
        return () -> {
            try {
                byte[] content = (byte[]) PendingReply.resultOf(seen);
                boolean won = attempt.join();
                if (won && Arrays.equals(content, expired.content)) {
                    return new KeyState.Load(miss, expired, load);
                }
                drop(load, attempt, won);
                return won || content == null
                        ? KeyState.Fetch.after(miss, 0)
                        : new KeyState.Claim(miss.leasedBy(Fence.ofToken(lock, content)));
            } catch (RedisFailure e) {
                boolean lockRefused = attempt.isCompletedExceptionally() && !e.outcomeUnknown();
                drop(load, attempt, !lockRefused);
                // Redis may refuse a new key and still let this one be replaced. Each instance then loads it once.
                return lockRefused && (e.is("NOPERM") || e.is("OOM"))
                        ? borrow(claimant, miss)
                        : new KeyState.Claim(Miss.OUTAGE);
            }
        };
    }

    /** Puts a marker in place of what the key holds, for a load that nobody waits for. */
    private Supplier<KeyState> mark(Claimant claimant, Key key, Miss miss, Round round) {
        Read<?, ?> read = claimant.read();
        // A transaction's marker is for the next one, which may come as late as the value would have expired.
        Duration ttl = read.scope.transaction() == null
                ? read.keyspace.settings.loadTimeout()
                : Duration.ofMillis(read.policy.ttlMillis());
        Lease marker = new Lease(redis, entries.tokenKey(key), miss.stamp().on(tokens.newMarker()), ttl);
        CompletableFuture<Boolean> won = round.await(replace(key, miss, marker::setIfAbsent));
        return () -> {
            try {
                return Boolean.TRUE.equals(PendingReply.resultOf(won))
                        ? behind(read, miss, Fence.ofToken(marker.guard(), marker.token()))
                        : lostRace(miss);
            } catch (RedisFailure e) {
                return new KeyState.Claim(Miss.OUTAGE);
            }
        };
    }

    private CompletableFuture<Boolean> replace(Key key, Miss miss, Supplier<CompletableFuture<Boolean>> take) {
        Fence old = miss.fence();
        CompletableFuture<Boolean> taken =
                old == null ? take.get() : redis.send(old.removal()).thenCompose(removed -> take.get());
        // A free side key does not prove the value missing: it may have been stored since the read looked.
        return !entries.interop
                ? taken
                : taken.thenCompose(won -> won
                        ? redis.send(Request.of("EXISTS", key)).thenApply(found -> !Replies.isYes(found))
                        : CompletableFuture.completedFuture(false));
    }

    private static KeyState behind(Read<?, ?> read, Miss miss, Fence fence) {
        TransactionBuffer transaction = read.scope.transaction();
        if (transaction != null) {
            transaction.beganAfter(fence.name);
        }
        return new KeyState.Load(miss, fence, null);
    }

    private static KeyState lostRace(Miss miss) {
        return new KeyState.Fetch(KeyState.Fetch.Look.BY_GET, miss.waitsInVain());
    }

    private void drop(SharedLoad load, CompletableFuture<Boolean> attempt, boolean mayHoldLease) {
        loads.end(load);
        if (mayHoldLease) {
            attempt.whenComplete((won, failure) -> loads.unlock(load));
        }
    }
}
