package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.extension.RegionExtension;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Serves methods that return a {@code CompletableFuture} or a {@code CompletionStage}. */
final class FutureStyle implements CallStyle<CompletableFuture<?>> {
    private static final Object MISS = new Object();

    /** Cancelling a future skips the step that completes it, so a caller gets only a copy of one that evicts. */
    @Override
    public Object serve(CachedCall<CompletableFuture<?>> call, MethodInvocation invocation) {
        CompletableFuture<?> result = call.run();
        return call.writesAfterwards() ? result.copy() : result;
    }

    @Override
    public CompletableFuture<?> proceed(MethodInvocation invocation) {
        CompletionStage<?> returned = (CompletionStage<?>) Invocations.proceed(invocation);
        return returned == null ? just(null) : returned.toCompletableFuture();
    }

    @Override
    public CompletableFuture<?> just(@Nullable Object value) {
        return CompletableFuture.completedFuture(value);
    }

    @Override
    public CompletableFuture<?> then(
            CompletableFuture<?> first, Function<@Nullable Object, CompletableFuture<?>> next) {
        return first.thenCompose(value -> failingLater(() -> next.apply(value)));
    }

    @Override
    public CompletableFuture<?> get(RegionExtension<Object> region, Object id, Supplier<CompletableFuture<?>> loader) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            return region.async().get(id, missing -> failingLater(loader));
        }
        // The method has to run on the transaction's thread to see its rows, and what it reads may not be cached.
        Object cached = region.peeking(MISS).get(id, missing -> MISS);
        return MISS.equals(cached) ? failingLater(loader) : just(cached);
    }

    @Override
    public CompletableFuture<?> put(RegionExtension<Object> region, Object id, @Nullable Object value) {
        return region.async().put(id, value);
    }

    @Override
    public CompletableFuture<?> evict(RegionExtension<Object> region, Object id) {
        return region.async().evict(id);
    }

    @Override
    public CompletableFuture<?> clear(RegionExtension<Object> region) {
        return region.async().clear();
    }

    private static CompletableFuture<?> failingLater(Supplier<CompletableFuture<?>> step) {
        try {
            return step.get();
        } catch (RuntimeException failure) {
            return CompletableFuture.failedFuture(Invocations.original(failure));
        }
    }
}
