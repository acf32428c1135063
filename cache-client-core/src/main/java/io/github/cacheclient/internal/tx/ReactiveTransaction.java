package io.github.cacheclient.internal.tx;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Ties a buffer to the reactive transaction in a subscriber's context. Neither its start nor its savepoints can be seen
 * from there, so what it loads is never stored, and a put becomes an eviction.
 */
public final class ReactiveTransaction implements TransactionSynchronization, PriorityOrdered {
    private static final TransactionBuffer.Snapshot UNKNOWN = new TransactionBuffer.Snapshot() {};

    private final TransactionBuffer buffer;
    private final TransactionContext context;
    private final Commits commits;
    private final Executor resume;

    private ReactiveTransaction(TransactionContext context, Commits commits, Executor resume) {
        this.context = context;
        this.commits = commits;
        this.buffer = new TransactionBuffer(commits, UNKNOWN, true);
        this.resume = resume;
    }

    /** Returns the buffer of the subscriber's transaction, if it has one. Each client has its own. */
    public static @Nullable TransactionBuffer current(ContextView subscriber, Commits commits, Executor resume) {
        TransactionContext context = subscriber.getOrDefault(TransactionContext.class, null);
        if (context == null) {
            return null;
        }
        // The parts of one transaction can run at once, as under flatMap, and the context is not thread-safe.
        synchronized (context) {
            TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
            if (!manager.isActualTransactionActive()) {
                return null;
            }
            ReactiveTransaction known = (ReactiveTransaction) manager.getResource(commits);
            if (known == null && !manager.isSynchronizationActive()) {
                return new TransactionBuffer(commits, UNKNOWN, false);
            }
            if (known == null) {
                known = new ReactiveTransaction(context, commits, resume);
                manager.registerSynchronization(known);
                manager.bindResource(commits, known);
            }
            return known.buffer;
        }
    }

    /** Returns a subscriber's context without its transaction, or anything through which Spring would find that. */
    public static Context outside(ContextView subscriber) {
        String springs = TransactionContext.class.getPackageName();
        Map<Object, Object> kept = new HashMap<>();
        subscriber.stream()
                .filter(entry -> !(entry.getKey() instanceof Class<?> key
                        && key.getPackageName().equals(springs)))
                .forEach(entry -> kept.put(entry.getKey(), entry.getValue()));
        return Context.of(kept);
    }

    /** It runs first, so that the application's own after-commit work finds the evictions done. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> suspend() {
        return Mono.fromRunnable(
                () -> new TransactionSynchronizationManager(context).unbindResourceIfPossible(commits));
    }

    @Override
    public Mono<Void> resume() {
        return Mono.fromRunnable(() -> new TransactionSynchronizationManager(context).bindResource(commits, this));
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return await(buffer::beforeCommit);
    }

    @Override
    public Mono<Void> beforeCompletion() {
        return Mono.fromRunnable(buffer::beforeCompletion);
    }

    @Override
    public Mono<Void> afterCommit() {
        return await(() -> buffer.afterCommit(false, resume));
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return suspend()
                .then(await(() ->
                        buffer.afterCompletion(status == STATUS_COMMITTED, status == STATUS_ROLLED_BACK, resume)));
    }

    private Mono<Void> await(Supplier<CompletableFuture<?>> step) {
        return Mono.defer(() -> {
            CompletableFuture<?> done = step.get();
            // The subscriber must not go on on a driver's I/O thread.
            return done.isDone() ? Mono.empty() : Mono.fromFuture(done.thenRunAsync(() -> {}, resume));
        });
    }
}
