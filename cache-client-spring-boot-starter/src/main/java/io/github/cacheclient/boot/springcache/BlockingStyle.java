package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.extension.RegionExtension;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Serves methods whose result is there when they return. */
enum BlockingStyle implements CallStyle<Optional<Object>> {
    PLAIN,
    OPTIONAL,
    /** The body of an {@code @Async} method, which may block, and so has to stay on the thread of its executor. */
    AWAITED_FUTURE;

    @Override
    public @Nullable Object serve(CachedCall<Optional<Object>> call, MethodInvocation invocation) {
        Optional<Object> result = call.run();
        return switch (this) {
            case PLAIN -> result.orElse(null);
            case OPTIONAL -> result;
            case AWAITED_FUTURE -> CompletableFuture.completedFuture(result.orElse(null));
        };
    }

    @Override
    public Optional<Object> proceed(MethodInvocation invocation) {
        Object returned = Invocations.proceed(invocation);
        if (returned == null || this == PLAIN) {
            return just(returned);
        }
        try {
            return just(
                    this == OPTIONAL
                            ? ((Optional<?>) returned).orElse(null)
                            : ((CompletionStage<?>) returned)
                                    .toCompletableFuture()
                                    .join());
        } catch (CompletionException failed) {
            throw Invocations.unchecked(failed.getCause() == null ? failed : failed.getCause());
        }
    }

    @Override
    public Optional<Object> just(@Nullable Object value) {
        return Optional.ofNullable(value);
    }

    @Override
    public Optional<Object> then(Optional<Object> first, Function<@Nullable Object, Optional<Object>> next) {
        return next.apply(first.orElse(null));
    }

    @Override
    public Optional<Object> get(RegionExtension<Object> region, Object id, Supplier<Optional<Object>> loader) {
        return just(region.get(id, missing -> loader.get().orElse(null)));
    }

    @Override
    public Optional<Object> put(RegionExtension<Object> region, Object id, @Nullable Object value) {
        region.put(id, value);
        return Optional.empty();
    }

    @Override
    public Optional<Object> evict(RegionExtension<Object> region, Object id) {
        region.evict(id);
        return Optional.empty();
    }

    @Override
    public Optional<Object> clear(RegionExtension<Object> region) {
        region.clear();
        return Optional.empty();
    }
}
