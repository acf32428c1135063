package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.lease.Lease;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.read.KeyRead.Step;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who loads each missing key, and what fences the write-back. */
@SuppressWarnings("FutureReturnValueIgnored") // A lease that was not won is released without waiting.
public final class ClaimStep {
    /** After this many, a key is evicted faster than it loads, and waiting for a value could last for ever. */
    private static final int MAX_LEASES_OUTLIVED = 3;

    private final Redis redis;
    private final EntryEncoder contents;
    private final Tokens tokens;
    private final LeasedLoads flights;
    private final OutageLoads outage;

    public ClaimStep(Redis redis, EntryEncoder contents, Tokens tokens, LeasedLoads flights, OutageLoads outage) {
        this.redis = redis;
        this.contents = contents;
        this.tokens = tokens;
        this.flights = flights;
        this.outage = outage;
    }

    /** Gives each want its next step. */
    <ID, V> void claim(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        long since = System.nanoTime();
        List<Attempt> attempts = new ArrayList<>();
        if (wants.size() == 1) {
            decide(query, wants.get(0), attempts);
        } else {
            redis.together(() -> wants.forEach(want -> decide(query, want, attempts)));
        }
        for (Attempt attempt : attempts) {
            settle(query, attempt, since);
        }
    }

    private void decide(Read<?, ?> query, KeyRead<?, ?> want, List<Attempt> attempts) {
        byte[] seen = want.seen;
        want.step = Step.LOAD;
        want.fence = null;
        if (want.alone) {
            return;
        }
        if (want.offline) {
            claimOffline(query, want);
        } else if (query.isPassive()) {
            claimPassively(query, want, attempts);
        } else if (seen == null || !Tokens.isLease(seen) || !follow(query, want, seen)) {
            lease(query, want, attempts);
        }
    }

    /** Acts on a lease that is in Redis. Returns false if it is an orphan of ours, which nobody will finish. */
    private boolean follow(Read<?, ?> query, KeyRead<?, ?> want, byte[] lease) {
        String token = Replies.text(lease);
        SharedLoad flight = flights.find(token);
        if (flight == null && tokens.isOwnLease(lease)) {
            return false;
        }
        if (query.warmUp) {
            want.answer(null);
        } else if (flight != null) {
            join(want, flight);
        } else if (query.strategy != Strategy.PASS_THROUGH && want.leasesOutlived < MAX_LEASES_OUTLIVED) {
            want.step = Step.WATCH;
        } else if (!query.wouldGetPermit()) {
            want.step = Step.QUEUE;
        } else {
            want.flight = flights.borrow(token, query.region);
            want.fence = lease;
            want.step = want.flight.owner == Thread.currentThread() ? Step.LOAD : Step.JOIN;
        }
        return true;
    }

    private static void join(KeyRead<?, ?> want, SharedLoad flight) {
        // A loader that asks for its own key must not wait for itself. It loads, and its outer call stores.
        if (flight.owner != Thread.currentThread() || flight.result.isDone()) {
            want.flight = flight;
            want.step = Step.JOIN;
        }
    }

    private void lease(Read<?, ?> query, KeyRead<?, ?> want, List<Attempt> attempts) {
        if (!query.wouldGetPermit()) {
            want.step = Step.QUEUE;
            return;
        }
        Key guard = contents.guardOf(want.key);
        SharedLoad flight = flights.open(guard, query.region);
        want.flight = flight;
        attempts.add(attempt(want, guard, String.valueOf(flight.token), () -> flights.tryLock(flight)));
    }

    /** A transaction or a lookup is fenced by whatever token is there, or else leaves a marker. */
    private void claimPassively(Read<?, ?> query, KeyRead<?, ?> want, List<Attempt> attempts) {
        TransactionBuffer transaction = query.transaction;
        if (transaction != null && !transaction.canStore()) {
            return;
        }
        if (want.seen != null && Tokens.isToken(want.seen)) {
            fence(query, want, want.seen);
            return;
        }
        // A transaction's marker is for the next one, which may come as late as the value would have expired.
        Duration ttl = transaction == null ? query.region.settings.loadTimeout() : Duration.ofMillis(query.ttlMillis);
        Lease marker = new Lease(redis, contents.guardOf(want.key), tokens.newMarker(), ttl);
        attempts.add(attempt(want, marker.guard(), marker.token(), marker::setIfAbsent));
    }

    /** Starts to put {@code token} in {@code guard}, in place of what the want saw. */
    private Attempt attempt(KeyRead<?, ?> want, Key guard, String token, Supplier<CompletableFuture<Boolean>> take) {
        CompletableFuture<Boolean> won = want.seen == null
                ? take.get()
                : redis.send(Request.of(Script.DELETE_IF, want.guard, want.seen))
                        .thenCompose(removed -> take.get());
        if (contents.interop) {
            // A free side key does not prove the value missing: it may have been stored since we looked.
            won = won.thenCompose(taken -> taken
                    ? redis.send(Request.of("EXISTS", want.key)).thenApply(found -> !Replies.isYes(found))
                    : CompletableFuture.completedFuture(false));
        }
        want.guard = guard;
        return new Attempt(want, token, won);
    }

    private void settle(Read<?, ?> query, Attempt attempt, long since) {
        KeyRead<?, ?> want = attempt.want;
        boolean mayHold = contents.interop;
        try {
            if (Boolean.TRUE.equals(redis.await(redis.bound(want.key, attempt.won)))) {
                fence(query, want, Request.bytes(attempt.token));
                return;
            }
            want.seen = null;
            want.step = Step.FETCH;
        } catch (RedisFailure e) {
            // A token that Redis has not acknowledged may arrive after a later eviction, so it fences nothing.
            mayHold |= e.outcomeUnknown();
            want.offline = true;
        }
        SharedLoad flight = want.flight;
        want.flight = null;
        if (flight != null) {
            flights.end(flight);
            if (mayHold) {
                attempt.won.whenComplete((won, failure) -> flights.release(flight));
            }
        }
        if (want.offline) {
            claimOffline(query, want);
        }
    }

    private static void fence(Read<?, ?> query, KeyRead<?, ?> want, byte[] token) {
        if (query.transaction == null || query.transaction.beganAfter(token)) {
            want.fence = token;
        }
        want.seen = token;
    }

    private void claimOffline(Read<?, ?> query, KeyRead<?, ?> want) {
        if (query.warmUp) {
            want.answer(null);
            return;
        }
        boolean settled = false;
        while (!settled) {
            settled = claimOffline(query, want, outage.find(want.key));
        }
        if (want.step != Step.QUEUE) {
            query.region.count(Count.OUTAGE_READS);
        }
    }

    /** Returns false if another caller opened a flight first. */
    private boolean claimOffline(Read<?, ?> query, KeyRead<?, ?> want, @Nullable SharedLoad found) {
        if (found != null && (found.result.isDone() || (found.owner != null && !query.isPassive()))) {
            join(want, found);
        } else if (query.transaction != null) {
            want.flight = null;
        } else if (query.loader == null && found != null) {
            want.flight = found.owner == null ? found : null;
        } else if (query.loader != null && !query.wouldGetPermit()) {
            want.step = Step.QUEUE;
        } else {
            SharedLoad flight =
                    new SharedLoad(query.loader == null ? null : Thread.currentThread(), null, null, query.region);
            if (!outage.open(want.key, found, flight)) {
                return false;
            }
            want.flight = flight;
        }
        return true;
    }

    private record Attempt(KeyRead<?, ?> want, String token, CompletableFuture<Boolean> won) {}
}
