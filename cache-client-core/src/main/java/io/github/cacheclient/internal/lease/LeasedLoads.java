package io.github.cacheclient.internal.lease;

import io.github.cacheclient.LockHelper;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tag.Stamp;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The loads that run in this JVM behind a fence in Redis. It renews their leases until the load ends, passes the load
 * timeout, or is left behind by its call.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A renewal or release that fails leaves the lease to its TTL.
public final class LeasedLoads {
    private static final Duration LONGEST_TICK = Duration.ofMillis(100);

    private final Redis redis;
    private final Time time;
    private final Tokens tokens;
    private final LockHelper locks;
    private final Duration leaseTtl;
    private final Map<String, SharedLoad> byName = new ConcurrentHashMap<>();

    public LeasedLoads(Redis redis, Time time, Tokens tokens, LockHelper locks, Duration leaseTtl) {
        this.redis = redis;
        this.time = time;
        this.tokens = tokens;
        this.locks = locks;
        this.leaseTtl = leaseTtl;
        Duration tick = leaseTtl.dividedBy(10);
        time.every(tick.compareTo(LONGEST_TICK) < 0 ? tick : LONGEST_TICK, this::renew);
    }

    /** Finds a load by its lease's token, or by the name under which it was {@linkplain #borrow borrowed}. */
    public @Nullable SharedLoad find(String name) {
        return byName.get(name);
    }

    /**
     * Registers a load before its lease is taken, so that whoever sees the token in Redis finds it.
     *
     * @param fence what the load will run behind; null if that is the lease itself
     */
    public SharedLoad open(Key leaseKey, @Nullable Fence fence, Stamp stamp, SharedLoad.Owner owner) {
        String token = stamp.on(tokens.newLease(owner.batch()));
        SharedLoad load = new SharedLoad(
                owner, fence == null ? token : fence.name, token, new Lease(redis, leaseKey, token, leaseTtl));
        byName.put(token, load);
        return load;
    }

    public CompletableFuture<Boolean> tryLock(SharedLoad load) {
        return ask(locks::tryLock, Objects.requireNonNull(load.lease));
    }

    /** Registers a load that takes no lease, and returns it; null if there is one of that name already. */
    public @Nullable SharedLoad borrow(String name, Fence fence, SharedLoad.Owner owner) {
        SharedLoad load = new SharedLoad(owner, fence.name, name, null);
        return byName.putIfAbsent(name, load) == null ? load : null;
    }

    /** Forgets a load whose token is not in Redis, and says whether it was still known. */
    public boolean end(SharedLoad load) {
        boolean known = byName.remove(Objects.requireNonNull(load.name), load);
        load.result.complete(SharedLoad.Result.NONE);
        return known;
    }

    /** Frees a load's lease and forgets the load. The future never fails, and times out as a reply does. */
    public CompletableFuture<?> release(SharedLoad load) {
        // The lease goes first, so that those who look again find the key free.
        CompletableFuture<?> freed = find(Objects.requireNonNull(load.name)) == load ? unlock(load) : Futures.done();
        end(load);
        return freed;
    }

    /** Frees a load's lease, later if Redis does not answer now. */
    public CompletableFuture<?> unlock(SharedLoad load) {
        Lease lease = load.lease;
        return lease == null
                ? Futures.done()
                : redis.bound(lease.guard(), ask(locks::unlock, lease)).exceptionally(failure -> {
                    redis.evictions().tidy(lease.guard(), lease.removal());
                    return false;
                });
    }

    private void renew() {
        long now = time.nanos();
        for (SharedLoad load : byName.values()) {
            if (load.isLeftBehind() || now - load.owner.deadline() > 0) {
                release(load);
            } else if (load.lease != null && now - load.renewedAt > leaseTtl.toNanos() / 4) {
                load.renewedAt = now;
                ask(locks::renew, load.lease);
            }
        }
    }

    private static CompletableFuture<Boolean> ask(
            Function<LockHelper.Lock, CompletionStage<Boolean>> how, Lease lease) {
        try {
            return how.apply(lease).toCompletableFuture();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
