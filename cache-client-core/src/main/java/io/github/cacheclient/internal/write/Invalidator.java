package io.github.cacheclient.internal.write;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tx.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies changes to Redis, and then to what this JVM holds. The order matters: until Redis has the change, or it is
 * queued, a reader could bring the old value back. Only a clear blocks.
 */
public final class Invalidator implements Changes.Applier {
    private static final Logger log = LoggerFactory.getLogger(Invalidator.class);

    private final Redis redis;
    private final LocalTiers localTiers;
    private final OutageLoads outage;

    public Invalidator(Redis redis, LocalTiers localTiers, OutageLoads outage) {
        this.redis = redis;
        this.localTiers = localTiers;
        this.outage = outage;
    }

    CompletableFuture<?> evict(Eviction eviction) {
        return redis.evict(eviction).whenComplete((applied, failure) -> forget(eviction.key()));
    }

    /**
     * Sends a write and its filter adds, and applies {@code instead} unless Redis confirms them all.
     *
     * @param write yields whether it stored the value
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is composed at once.
    CompletableFuture<?> overwrite(
            Eviction instead, List<Request> filterAdds, Supplier<CompletableFuture<Boolean>> write) {
        redis.evictions().remember(instead);
        CompletableFuture<?> added =
                Futures.all(filterAdds.stream().map(redis::send).toList());
        return write.get()
                .thenCombine(added, (stored, unused) -> stored)
                .handle((stored, thrown) -> {
                    Throwable failure = thrown == null ? null : Futures.cause(thrown);
                    if (failure instanceof CacheClientException wrongType) {
                        throw wrongType;
                    }
                    if (failure != null && RedisFailure.of(failure).outcomeUnknown()) {
                        // The caller has waited for Redis in vain once already.
                        redis.evictions().queue(instead);
                        return Futures.done();
                    }
                    return failure == null && stored ? Futures.done() : redis.evict(instead);
                })
                .thenCompose(settled -> settled)
                .whenComplete((applied, failure) -> forget(instead.key()));
    }

    long clear(PrefixClear clear) {
        try {
            return redis.evictions().clear(clear);
        } finally {
            localTiers.invalidateUnder(clear.prefix());
            outage.evict(clear);
        }
    }

    /** Sends everything before the first wait, so that a silent Redis costs one timeout. */
    @Override
    public CompletableFuture<?> apply(Changes changes, Executor scans) {
        List<CompletableFuture<?>> steps = redis.gather(() -> {
            List<CompletableFuture<?>> sent = new ArrayList<>();
            changes.fills().forEach(fill -> sent.add(attempt(() -> redis.send(fill))));
            changes.evictions().forEach(eviction -> sent.add(attempt(() -> evict(eviction))));
            changes.puts().forEach(put -> sent.add(attempt(() -> store(put))));
            return sent;
        });
        redis.flush();
        changes.clears()
                .forEach(clear -> steps.add(attempt(() -> CompletableFuture.runAsync(() -> clear(clear), scans))));
        return Futures.all(steps);
    }

    private CompletableFuture<?> store(Changes.Put put) {
        Request store = put.store().get();
        return store == null
                ? evict(put.instead())
                : overwrite(
                        put.instead(), put.filterAdds(), () -> redis.send(store).thenApply(Replies::isYes));
    }

    /** The database's outcome stands, so a step that fails stops neither the others nor the caller. */
    private static CompletableFuture<?> attempt(Supplier<CompletableFuture<?>> step) {
        return Futures.done().thenCompose(now -> step.get()).exceptionally(failure -> {
            // A node reports its own trouble.
            if (!(Futures.cause(failure) instanceof RedisFailure)) {
                log.error(
                        "The transaction has completed, but not all of its changes reached the cache",
                        Futures.cause(failure));
            }
            return null;
        });
    }

    private void forget(Key key) {
        localTiers.invalidate(key);
        outage.evict(key);
    }
}
