package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.boot.springcache.RegionCache.Keys;
import io.github.cacheclient.boot.springcache.RegionCacheInterceptor.Operation;
import io.github.cacheclient.extension.RegionExtension;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/**
 * One call of an annotated method, in Spring's order: early evictions, reads, the method, puts and late evictions.
 *
 * <p>Spring would ask the cache, run the method and put its result as three steps. Here the method is the region's
 * loader, so that it runs under the load cap, and an eviction that overtakes it keeps its result out of the cache.
 *
 * @param <R> the kind of result
 */
final class CachedCall<R> {
    private final CallStyle<R> style;
    private final MethodInvocation invocation;
    private final Thread caller = Thread.currentThread();
    private final List<Target> earlyEvictions = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>(1);

    /** The puts, and then the late evictions. */
    private final List<Target> writes = new ArrayList<>();

    /** Resolves every key prefix now, because later steps may run on threads that do not know the caller's tenant. */
    CachedCall(CallStyle<R> style, CachedMethod method, List<Operation> operations, MethodInvocation invocation) {
        this.style = style;
        this.invocation = invocation;
        int puts = 0;
        for (Operation operation : operations) {
            boolean cacheable = operation.getOperation() instanceof CacheableOperation;
            if (cacheable && !operation.appliesTo(null)) {
                continue;
            }
            CacheEvictOperation evict = operation.getOperation() instanceof CacheEvictOperation it ? it : null;
            for (Cache cache : operation.caches()) {
                RegionCache served = RegionCache.behind(cache);
                Keys keys = served == null ? null : served.keys(evict == null ? method.valueType() : Object.class);
                Target target = new Target(
                        operation, cache, keys == null || style instanceof BlockingStyle ? keys : keys.pinned());
                if (cacheable) {
                    reads.add(Read.of(target));
                } else if (evict == null) {
                    writes.add(puts++, target);
                } else {
                    (evict.isBeforeInvocation() ? earlyEvictions : writes).add(target);
                }
            }
        }
        if (!earlyEvictions.isEmpty() && method.repeatsEarlyEvictions()) {
            writes.addAll(earlyEvictions);
        }
    }

    @Nullable
    Object serve() {
        return style.serve(this, invocation);
    }

    boolean writesAfterwards() {
        return !writes.isEmpty();
    }

    boolean needsResult() {
        return !reads.isEmpty() || writesAfterwards();
    }

    R run() {
        R result = earlyEvictions.isEmpty() ? obtain() : style.then(evictBeforehand(), evicted -> obtain());
        return writes.isEmpty()
                ? result
                : style.then(
                        result,
                        value -> style.then(inTurn(writes, target -> write(target, value)), done -> style.just(value)));
    }

    R evictBeforehand() {
        return inTurn(
                earlyEvictions, target -> target.operation().appliesTo(null) ? evict(target, null) : style.just(null));
    }

    /** Evicts what the call would have written, as far as that can be known without its result. */
    R evictWithoutResult() {
        return inTurn(writes, target -> target.operation().keyNeedsResult() ? style.just(null) : evict(target, null));
    }

    private R obtain() {
        if (reads.isEmpty()) {
            return style.proceed(invocation);
        }
        return style.defer(() -> {
            Attempt attempt = new Attempt();
            R found = attempt.readFrom(0);
            return writes.isEmpty()
                    ? found
                    : style.then(
                            found,
                            value -> !attempt.ran && putsAnyway() ? style.proceed(invocation) : style.just(value));
        });
    }

    /** A {@code @CachePut} runs the method even after a hit. */
    private boolean putsAnyway() {
        return writes.stream().map(Target::operation).anyMatch(Operation::mayPut);
    }

    private R write(Target target, @Nullable Object value) {
        Operation operation = target.operation();
        if (!operation.appliesTo(value)) {
            return style.just(null);
        }
        if (operation.getOperation() instanceof CacheEvictOperation) {
            return evict(target, value);
        }
        if (operation.stores(value)) {
            Object key = operation.key(value);
            Keys keys = target.keys();
            if (keys != null) {
                return style.put(keys.storing(key, any -> true), keys.rules().idOf(key), value);
            }
            operation.putInto(target.cache(), key, value);
        }
        return style.just(null);
    }

    private R evict(Target target, @Nullable Object result) {
        Operation operation = target.operation();
        boolean all = operation.getOperation() instanceof CacheEvictOperation evict && evict.isCacheWide();
        Keys keys = target.keys();
        if (keys == null) {
            operation.evictFrom(target.cache(), all ? null : operation.key(result));
            return style.just(null);
        }
        return all
                ? style.clear(keys.region())
                : style.evict(keys.region(), keys.rules().idOf(operation.key(result)));
    }

    private R inTurn(List<Target> targets, Function<Target, R> step) {
        R done = style.just(null);
        for (Target target : targets) {
            done = style.then(done, previous -> step.apply(target));
        }
        return done;
    }

    /** One pass through the caches. Each cache's loader asks the next, and the last one's runs the method. */
    private final class Attempt {
        /** As in Spring, a hit in a later cache is not copied to the earlier ones. */
        private volatile boolean ran;

        private volatile boolean strayed;

        R readFrom(int index) {
            if (index == reads.size()) {
                return runMethod();
            }
            Target target = reads.get(index).target();
            Object key = reads.get(index).key();
            Operation operation = target.operation();
            Predicate<@Nullable Object> storable = value -> ran && !strayed && operation.stores(value);
            if (target.keys() != null) {
                RegionExtension<Object> region = target.keys().storing(key, storable);
                return style.get(
                        operation.isSync() ? region : region.unshared(),
                        reads.get(index).id(),
                        () -> readFrom(index + 1));
            }
            Cache.ValueWrapper hit = operation.getFrom(target.cache(), key);
            return hit != null
                    ? style.just(hit.get())
                    : style.then(readFrom(index + 1), value -> {
                        if (storable.test(value)) {
                            operation.putInto(target.cache(), key, value);
                        }
                        return style.just(value);
                    });
        }

        /**
         * On another thread, the method may have seen another tenant than its caller's, or arguments that the caller has
         * changed since. Its result then belongs to another key.
         */
        private R runMethod() {
            R result = style.proceed(invocation);
            strayed = !Thread.currentThread().equals(caller) && !reads.stream().allMatch(Read::resolvesAlikeHere);
            ran = true;
            return result;
        }
    }

    /** One cache of one annotation. Its keys are null if another manager is in charge of it. */
    private record Target(
            Operation operation, Cache cache, @Nullable Keys keys) {}

    private record Read(Target target, Object key, Object id) {
        static Read of(Target target) {
            Object key = target.operation().key(null);
            return new Read(
                    target,
                    key,
                    target.keys() == null ? key : target.keys().rules().idOf(key));
        }

        /** Whether the current thread would come to the same key in Redis. */
        boolean resolvesAlikeHere() {
            Keys keys = target.keys();
            if (keys == null) {
                return true;
            }
            try {
                Operation here = target.operation().again();
                return keys.rules().idOf(here.key(null)).toString().equals(id.toString())
                        && here.caches().stream()
                                .map(RegionCache::behind)
                                .anyMatch(cache ->
                                        cache != null && cache.keyPrefix().equals(keys.prefix()));
            } catch (RuntimeException noTenantHere) {
                return false;
            }
        }
    }
}
