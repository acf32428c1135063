package io.github.cacheclient.internal.client;

import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.read.CallScope;
import io.github.cacheclient.internal.read.Loader;
import io.github.cacheclient.internal.read.Read;
import io.github.cacheclient.internal.read.RunningLoad;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.tx.ReactiveTransaction;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** The view of a region for Reactor. It is loaded only when it is asked for, since Reactor is optional. */
final class DefaultReactiveCacheRegion<ID, V> implements ReactiveCacheRegion<ID, V> {
    private final Calls<ID, V> calls;

    private DefaultReactiveCacheRegion(Calls<ID, V> calls) {
        this.calls = calls;
    }

    static <ID, V> ReactiveCacheRegion<ID, V> of(Calls<ID, V> calls) {
        return new DefaultReactiveCacheRegion<>(calls);
    }

    @Override
    public Mono<V> get(ID id, Function<ID, ? extends Mono<? extends V>> loader) {
        Arguments.present("loader", loader);
        return deferred(context -> calls.getAsync(
                scope(context),
                id,
                Loader.ofOne(Loader.Kind.SUBSCRIPTION, same -> subscribe(loader.apply(same), context))));
    }

    @Override
    public Mono<Map<ID, V>> getAll(Collection<ID> ids, Function<Set<ID>, ? extends Mono<Map<ID, V>>> loader) {
        Arguments.present("loader", loader);
        return deferred(context -> {
            Loader<ID, V> batch = Loader.ofMany(
                    Loader.Kind.SUBSCRIPTION,
                    missing -> subscribe(
                            Arguments.present("the loader's result", loader.apply(missing))
                                    .defaultIfEmpty(Map.of()),
                            context));
            return calls.start(calls.readOf(scope(context), ids, batch), Read::values);
        });
    }

    @Override
    public Mono<V> getIfPresent(ID id) {
        return deferred(context -> calls.peeking(null).getAsync(scope(context), id, Loader.none()));
    }

    @Override
    public Mono<Void> put(ID id, @Nullable V value) {
        return deferred(
                context -> calls.sent(calls.put(id, value, scope(context).transaction())));
    }

    @Override
    public Mono<Void> evict(ID id) {
        return evictAll(Collections.singletonList(id));
    }

    @Override
    public Mono<Void> evictAll(Collection<ID> ids) {
        return deferred(context -> calls.sent(calls.evict(ids, scope(context).transaction())));
    }

    @Override
    public Mono<Void> evictTag(String tag) {
        return deferred(context ->
                calls.sent(calls.client().evictTag(tag, scope(context).transaction())));
    }

    @Override
    public Mono<Long> clear() {
        return deferred(context -> calls.clearAsync(scope(context).transaction()));
    }

    /** The subscriber's context comes first. A subscriber that blocks may have a transaction on its thread instead. */
    private CallScope scope(ContextView context) {
        ClientAssembly client = calls.client();
        CallScope thread = calls.scope(CallScope.Caller.ASYNC);
        TransactionBuffer reactive = ReactiveTransaction.current(context, client.commits, client.threads::resume);
        RunningLoad enclosing = context.getOrDefault(RunningLoad.class, thread.enclosing());
        return reactive == null
                ? new CallScope(thread.keyScope(), thread.transaction(), enclosing, CallScope.Caller.ASYNC)
                : new CallScope(thread.keyScope(), reactive, enclosing, CallScope.Caller.REACTIVE_TRANSACTION);
    }

    /** Subscribes with the caller's context, where the loader's own reads find this load, and returns the future. */
    @SuppressWarnings("FutureReturnValueIgnored") // The read awaits it as the loader's result.
    private static Object subscribe(@Nullable Mono<?> load, ContextView caller) {
        RunningLoad running = Objects.requireNonNull(RunningLoad.current());
        Context context = (running.background ? ReactiveTransaction.outside(caller) : Context.of(caller))
                .put(RunningLoad.class, running);
        return Arguments.present("the loader's result", load)
                .contextWrite(context)
                .toFuture();
    }

    /** Makes the call on subscription, and cancels its future on cancellation, which not every Reactor version does. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the sink.
    private static <T> Mono<T> deferred(Function<ContextView, CompletableFuture<? extends @Nullable T>> call) {
        return Mono.deferContextual(context -> Mono.create(sink -> {
            CompletableFuture<? extends @Nullable T> future = call.apply(context);
            AtomicBoolean cancelled = new AtomicBoolean();
            sink.onCancel(() -> {
                cancelled.set(true);
                future.cancel(false);
            });
            future.whenComplete((value, failure) -> {
                if (failure == null) {
                    sink.success(value);
                } else if (!cancelled.get()) {
                    sink.error(Futures.cause(failure));
                }
            });
        }));
    }
}
