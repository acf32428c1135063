package io.github.cacheclient.internal.client;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.internal.read.CallScope;
import io.github.cacheclient.internal.read.Loader;
import io.github.cacheclient.internal.read.Read;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The view of a region whose calls return futures. */
final class DefaultAsyncCacheRegion<ID, V> implements AsyncCacheRegion<ID, V> {
    private final Calls<ID, V> calls;

    DefaultAsyncCacheRegion(Calls<ID, V> calls) {
        this.calls = calls;
    }

    @Override
    public CompletableFuture<@Nullable V> get(
            ID id, Function<ID, ? extends CompletionStage<? extends @Nullable V>> loader) {
        return calls.getAsync(scope(), id, Loader.ofOne(Loader.Kind.STAGE, Arguments.present("loader", loader)));
    }

    @Override
    public CompletableFuture<Map<ID, V>> getAll(
            Collection<ID> ids, Function<Set<ID>, ? extends CompletionStage<Map<ID, V>>> loader) {
        Loader<ID, V> batch = Loader.ofMany(Loader.Kind.STAGE, Arguments.present("loader", loader));
        return calls.start(calls.readOf(scope(), ids, batch), Read::values);
    }

    @Override
    public CompletableFuture<@Nullable V> getIfPresent(ID id) {
        return calls.peeking(null).getAsync(scope(), id, Loader.none());
    }

    @Override
    public CompletableFuture<@Nullable Void> put(ID id, @Nullable V value) {
        return calls.sent(calls.put(id, value, transaction()));
    }

    @Override
    public CompletableFuture<@Nullable Void> evict(ID id) {
        return evictAll(Collections.singletonList(id));
    }

    @Override
    public CompletableFuture<@Nullable Void> evictAll(Collection<ID> ids) {
        return calls.sent(calls.evict(ids, transaction()));
    }

    @Override
    public CompletableFuture<@Nullable Void> evictTag(String tag) {
        return calls.sent(calls.client().evictTag(tag, transaction()));
    }

    @Override
    public CompletableFuture<Long> clear() {
        return calls.clearAsync(transaction());
    }

    private CallScope scope() {
        return calls.scope(CallScope.Caller.ASYNC);
    }

    private @Nullable TransactionBuffer transaction() {
        return calls.client().transactions.current();
    }
}
