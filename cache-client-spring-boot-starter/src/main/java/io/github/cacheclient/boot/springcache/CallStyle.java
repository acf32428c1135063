package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.extension.RegionExtension;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * How a method delivers its result, and the region's calls that deliver theirs the same way. {@link CachedCall} is
 * written once in these terms.
 *
 * @param <R> a result that may be null, and may not have arrived yet
 */
interface CallStyle<R> {
    /** Runs the call, and returns what the method's caller expects. */
    @Nullable
    Object serve(CachedCall<R> call, MethodInvocation invocation);

    /** Runs the method. */
    R proceed(MethodInvocation invocation);

    R just(@Nullable Object value);

    /** Goes on with {@code next} once {@code first} has succeeded. */
    R then(R first, Function<@Nullable Object, R> next);

    /** Makes the result afresh for each subscriber, if results of this kind have subscribers. */
    default R defer(Supplier<R> result) {
        return result.get();
    }

    R get(RegionExtension<Object> region, Object id, Supplier<R> loader);

    R put(RegionExtension<Object> region, Object id, @Nullable Object value);

    R evict(RegionExtension<Object> region, Object id);

    R clear(RegionExtension<Object> region);
}
