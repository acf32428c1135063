package io.github.cacheclient.internal.read;

import io.github.cacheclient.LockHelper;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Redis;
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
final class Flights {
    private static final Duration LONGEST_TICK = Duration.ofMillis(100);

    private final Redis redis;
    private final Tokens tokens;
    private final LockHelper locks;
    private final Duration leaseTtl;
    private final Map<String, Flight> byToken = new ConcurrentHashMap<>();

    Flights(ClientConfig config, Redis redis, Tokens tokens) {
        this.redis = redis;
        this.tokens = tokens;
        this.locks = config.lockHelper();
        this.leaseTtl = config.lease();
        Duration tick = leaseTtl.dividedBy(10);
        redis.threads().every(tick.compareTo(LONGEST_TICK) < 0 ? tick : LONGEST_TICK, this::renew);
    }

    @Nullable
    Flight find(String token) {
        return byToken.get(token);
    }

    /** Registers a flight before its lease is taken, so that whoever sees the token in Redis finds it. */
    Flight open(Key guard, Region region) {
        Lease lease = new Lease(redis, guard, tokens.newLease(), leaseTtl);
        Flight flight = new Flight(Thread.currentThread(), lease.token(), lease, region);
        byToken.put(lease.token(), flight);
        return flight;
    }

    CompletableFuture<Boolean> tryLock(Flight flight) {
        return ask(locks::tryLock, Objects.requireNonNull(flight.lease));
    }

    /** Returns the flight under another instance's lease, which is the caller's own if there was none. */
    Flight borrow(String token, Region region) {
        return byToken.computeIfAbsent(token, unused -> new Flight(Thread.currentThread(), token, null, region));
    }

    /** Forgets a flight whose token is not in Redis. If it has no result, its sharers retry. */
    void end(Flight flight) {
        byToken.remove(Objects.requireNonNull(flight.token), flight);
        flight.result.complete(null);
    }

    /** Forgets a flight and frees its lease, later if Redis does not answer now. */
    CompletableFuture<?> release(Flight flight) {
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
        for (Flight flight : byToken.values()) {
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
