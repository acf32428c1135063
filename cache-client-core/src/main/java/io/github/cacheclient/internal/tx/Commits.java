package io.github.cacheclient.internal.tx;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.write.Invalidation;
import io.github.cacheclient.internal.write.Invalidator;
import io.github.cacheclient.internal.write.WriteIntents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out what one client's transactions have held back, and keeps the client running until they have completed. */
public final class Commits {
    private static final Logger log = LoggerFactory.getLogger(Commits.class);

    /** A transaction that is open when the client closes has its keys hidden for this long, in case Redis is lost to it. */
    private static final Duration HIDDEN_AT_CLOSE = Duration.ofMinutes(1);

    final WriteIntents intents;

    private final Redis redis;
    private final Threads threads;
    private final Invalidator invalidator;

    /** The transactions with changes. They are held weakly, in case an application never completes one. */
    private final Set<TransactionBuffer> open = Collections.newSetFromMap(new WeakHashMap<>());

    private boolean closed;
    private @Nullable Runnable shutdown;

    public Commits(Redis redis, Threads threads, Invalidator invalidator, WriteIntents intents) {
        this.redis = redis;
        this.threads = threads;
        this.invalidator = invalidator;
        this.intents = intents;
    }

    /** Sends everything before the first wait, so that a silent Redis costs one timeout. Clears block, on {@code scans}. */
    CompletableFuture<?> apply(
            WriteIntents.Holder holder,
            Collection<Invalidation> evictions,
            Collection<TransactionBuffer.Put> puts,
            Collection<TransactionBuffer.Fill> fills,
            Collection<PrefixClear> clears,
            Executor scans) {
        List<CompletableFuture<?>> steps = redis.gather(() -> {
            List<CompletableFuture<?>> sent = new ArrayList<>();
            if (!holder.isRedisSilent()) {
                fills.forEach(fill -> sent.add(attempt(() -> fill(fill))));
            }
            evictions.forEach(key -> sent.add(attempt(() -> holder.evict(key))));
            puts.forEach(put -> sent.add(attempt(() ->
                    put.unchanged().getAsBoolean() ? holder.store(put.key(), put.entry()) : holder.evict(put.key()))));
            clears.forEach(clear -> clear.alongside().forEach(other -> sent.add(attempt(() -> redis.evict(other)))));
            return sent;
        });
        redis.flush();
        clears.forEach(clear ->
                steps.add(attempt(() -> CompletableFuture.runAsync(() -> clear(clear, holder), scans))));
        return Futures.all(steps);
    }

    private CompletableFuture<?> fill(TransactionBuffer.Fill fill) {
        List<Request> requests = new ArrayList<>(fill.entry().prolongTags());
        requests.add(fill.entry().storeIf(fill.key(), fill.fence()));
        return Futures.all(requests.stream().map(redis::send).toList());
    }

    private void clear(PrefixClear clear, WriteIntents.Holder holder) {
        if (holder.isRedisSilent()) {
            invalidator.queue(clear);
        } else {
            invalidator.clear(clear);
        }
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

    /** Refuses a first change that {@link #close} has overtaken, so that its transaction rolls back. */
    synchronized void opened(TransactionBuffer transaction) {
        if (closed) {
            throw new IllegalStateException("This CacheClient has been closed");
        }
        open.add(transaction);
    }

    void completed(TransactionBuffer transaction) {
        boolean last;
        synchronized (this) {
            last = open.remove(transaction) && open.isEmpty();
        }
        if (last) {
            shutDownInBackground();
        }
    }

    /** Runs {@code stop} now or, if transactions with changes are open, once they have completed. */
    public void close(Runnable stop) {
        List<TransactionBuffer> unfinished;
        synchronized (this) {
            closed = true;
            unfinished = List.copyOf(open);
            shutdown = unfinished.isEmpty() ? null : stop;
        }
        if (unfinished.isEmpty()) {
            stop.run();
            return;
        }
        log.info("The cache stays connected until {} open transactions have completed.", unfinished.size());
        threads.after(WriteIntents.LONGEST_COMMIT, this::shutDownInBackground);
        Futures.all(unfinished.stream()
                        .map(transaction -> transaction.announceFor(HIDDEN_AT_CLOSE))
                        .toList())
                .join();
    }

    /** Stopping blocks, and this may be an I/O thread or the ticker. */
    private synchronized void shutDownInBackground() {
        if (shutdown != null) {
            Threads.start("closer", shutdown);
            shutdown = null;
        }
    }
}
