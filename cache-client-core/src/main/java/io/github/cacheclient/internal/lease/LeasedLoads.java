package io.github.cacheclient.internal.lease;

import io.github.cacheclient.LockHelper;
import io.github.cacheclient.internal.client.ClientConfig;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Keyspace;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The loads that run in this JVM under a lease, found by its token. Renews the leases that are ours, until their load
 * ends or passes the load timeout.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A renewal or release that fails leaves the lease to its TTL.
public final class LeasedLoads {
    private static final Duration LONGEST_TICK = Duration.ofMillis(100);

    private final Redis redis;
    private final Tokens tokens;
    private final LockHelper locks;
    private final Duration leaseTtl;
    private final Map<String, SharedLoad> byToken = new ConcurrentHashMap<>();

    public LeasedLoads(ClientConfig config, Redis redis, Tokens tokens) {
        this.redis = redis;
        this.tokens = tokens;
        this.locks = config.lockHelper();
        this.leaseTtl = config.lease();
        Duration tick = leaseTtl.dividedBy(10);
        redis.threads.every(tick.compareTo(LONGEST_TICK) < 0 ? tick : LONGEST_TICK, this::renew);
    }

    @Nullable
    public SharedLoad find(String token) {
        return byToken.get(token);
    }

    /** Registers a flight before its lease is taken, so that whoever sees the token in Redis finds it. */
    public SharedLoad open(Key guard, Keyspace region) {
        Lease lease = new Lease(redis, guard, tokens.newLease(), leaseTtl);
        SharedLoad flight = new SharedLoad(Thread.currentThread(), lease.token(), lease, region);
        byToken.put(lease.token(), flight);
        return flight;
    }

    public CompletableFuture<Boolean> tryLock(SharedLoad flight) {
        return ask(locks::tryLock, Objects.requireNonNull(flight.lease));
    }

    /** Returns the flight under another instance's lease, which is the caller's own if there was none. */
    public SharedLoad borrow(String token, Keyspace region) {
        return byToken.computeIfAbsent(token, unused -> new SharedLoad(Thread.currentThread(), token, null, region));
    }

    /** Forgets a flight whose token is not in Redis. If it has no result, its sharers retry. */
    public void end(SharedLoad flight) {
        byToken.remove(Objects.requireNonNull(flight.token), flight);
        flight.result.complete(null);
    }

    /** Forgets a flight and frees its lease, later if Redis does not answer now. */
    public CompletableFuture<?> release(SharedLoad flight) {
        Lease lease = flight.lease;
        CompletableFuture<?> freed = lease == null
                ? CompletableFuture.completedFuture(false)
                : ask(locks::unlock, lease).exceptionally(failure -> {
                    redis.evictions().tidy(lease.guard(), lease.removal());
                    return false;
                });
        end(flight);
        return freed;
    }

    private void renew() {
        long now = System.nanoTime();
        for (SharedLoad flight : byToken.values()) {
            if (now - flight.deadline > 0) {
                release(flight);
            } else if (flight.lease != null && now - flight.renewedAt > leaseTtl.toNanos() / 4) {
                flight.renewedAt = now;
                ask(locks::renew, flight.lease);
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
