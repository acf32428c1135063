package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.extension.RegionExtension;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Serves methods that return a {@code Mono}, a {@code Flux} or another type that Spring adapts to them. The values of a
 * {@code Flux} go through the cache as one list.
 */
class ReactiveStyle implements CallStyle<Mono<?>> {
    private final ReactiveAdapter adapter;

    ReactiveStyle(ReactiveAdapter adapter) {
        this.adapter = adapter;
    }

    @Override
    public @Nullable Object serve(CachedCall<Mono<?>> call, MethodInvocation invocation) {
        if (!adapter.isMultiValue()) {
            return adapter.fromPublisher(run(call));
        }
        // A stream that the cache has no use for may be endless, so it is not collected.
        Flux<?> values = call.needsResult()
                ? run(call).flatMapIterable(list -> (List<?>) list)
                : call.evictBeforehand().thenMany(publisherOrError(invocation));
        return adapter.fromPublisher(values.onErrorMap(ThrowableWrapper.class, Invocations::original));
    }

    /** A subscriber that cancels stops the steps after the method, whose write may have gone through by then. */
    static Mono<?> run(CachedCall<Mono<?>> call) {
        Mono<?> result = call.run().onErrorMap(ThrowableWrapper.class, Invocations::original);
        return call.writesAfterwards()
                ? Mono.usingWhen(
                        Mono.just(call),
                        unused -> result,
                        completed -> Mono.empty(),
                        (failed, failure) -> Mono.empty(),
                        CachedCall::evictWithoutResult)
                : result;
    }

    @Override
    public Mono<?> proceed(MethodInvocation invocation) {
        Publisher<?> values = publisher(invocation);
        return adapter.isMultiValue() ? Flux.from(values).collectList() : Mono.fromDirect(values);
    }

    private Publisher<?> publisherOrError(MethodInvocation invocation) {
        try {
            return publisher(invocation);
        } catch (RuntimeException failure) {
            return Flux.error(failure);
        }
    }

    private Publisher<?> publisher(MethodInvocation invocation) {
        return adapter.toPublisher(Invocations.proceed(invocation));
    }

    @Override
    public final Mono<?> just(@Nullable Object value) {
        return Mono.justOrEmpty(value);
    }

    @Override
    public final Mono<?> then(Mono<?> first, Function<@Nullable Object, Mono<?>> next) {
        return first.<Supplier<Mono<?>>>map(value -> () -> next.apply(value))
                .defaultIfEmpty(() -> next.apply(null))
                .flatMap(Supplier::get);
    }

    @Override
    public final Mono<?> defer(Supplier<Mono<?>> result) {
        return Mono.defer(result::get);
    }

    @Override
    public final Mono<?> get(RegionExtension<Object> region, Object id, Supplier<Mono<?>> loader) {
        return region.reactive().get(id, missing -> defer(loader));
    }

    @Override
    public final Mono<?> put(RegionExtension<Object> region, Object id, @Nullable Object value) {
        return region.reactive().put(id, value);
    }

    @Override
    public final Mono<?> evict(RegionExtension<Object> region, Object id) {
        return region.reactive().evict(id);
    }

    @Override
    public final Mono<?> clear(RegionExtension<Object> region) {
        return region.reactive().clear();
    }
}
