package io.github.cacheclient.internal.tx;

import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Ties a buffer to the reactive transaction in a subscriber's context. Neither its start nor its savepoints can be seen
 * from there, so what it loads is never stored, and a put becomes an eviction.
 */
public final class ReactiveTransaction implements TransactionSynchronization, PriorityOrdered {
    private final TransactionBuffer buffer = new TransactionBuffer(true, null, false);
    private final TransactionContext context;
    private final Changes.Applier applier;
    private final Executor resume;

    private ReactiveTransaction(TransactionContext context, Changes.Applier applier, Executor resume) {
        this.context = context;
        this.applier = applier;
        this.resume = resume;
    }

    /** Returns the buffer of the subscriber's transaction, if it has one. Each {@code applier} has its own. */
    public static @Nullable TransactionBuffer current(
            ContextView subscriber, Changes.Applier applier, Executor resume) {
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
            ReactiveTransaction known = (ReactiveTransaction) manager.getResource(applier);
            if (known == null && !manager.isSynchronizationActive()) {
                return new TransactionBuffer(false, null, false);
            }
            if (known == null) {
                known = new ReactiveTransaction(context, applier, resume);
                manager.registerSynchronization(known);
                manager.bindResource(applier, known);
            }
            return known.buffer;
        }
    }

    /** It runs first, so that the application's own after-commit work finds the evictions done. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> suspend() {
        return Mono.fromRunnable(
                () -> new TransactionSynchronizationManager(context).unbindResourceIfPossible(applier));
    }

    @Override
    public Mono<Void> resume() {
        return Mono.fromRunnable(() -> new TransactionSynchronizationManager(context).bindResource(applier, this));
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return Mono.fromRunnable(buffer::beforeCommit);
    }

    @Override
    public Mono<Void> beforeCompletion() {
        return Mono.fromRunnable(buffer::beforeCompletion);
    }

    @Override
    public Mono<Void> afterCommit() {
        return apply(() -> buffer.close(false));
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return suspend().then(apply(() -> buffer.afterCompletion(status == STATUS_ROLLED_BACK)));
    }

    private Mono<Void> apply(Supplier<@Nullable Changes> closing) {
        return Mono.defer(() -> {
            Changes changes = closing.get();
            // The subscriber must not go on on a driver's I/O thread.
            return changes == null
                    ? Mono.empty()
                    : Mono.fromFuture(applier.apply(changes, resume).thenRunAsync(() -> {}, resume));
        });
    }
}
