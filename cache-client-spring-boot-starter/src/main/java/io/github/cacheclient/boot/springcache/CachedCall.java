package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.boot.springcache.RegionCache.Keys;
import io.github.cacheclient.boot.springcache.RegionCacheInterceptor.Operation;
import io.github.cacheclient.boot.springcache.Target.Entry;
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
import org.springframework.transaction.support.TransactionSynchronizationManager;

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
    private final List<Entry> reads = new ArrayList<>(1);

    /** The puts, and then the late evictions. */
    private final List<Target> writes = new ArrayList<>();

    private volatile boolean wroteOnCallersThread;

    /** Resolves every key now, because later steps may run on threads that do not know the caller's tenant. */
    CachedCall(CallStyle<R> style, CachedMethod method, List<Operation> operations, MethodInvocation invocation) {
        this.style = style;
        this.invocation = invocation;
        int puts = 0;
        for (Operation operation : operations) {
            boolean cacheable = operation.getOperation() instanceof CacheableOperation;
            CacheEvictOperation evict = operation.getOperation() instanceof CacheEvictOperation it ? it : null;
            if ((cacheable || (evict != null && evict.isBeforeInvocation())) && !operation.appliesTo(null)) {
                continue;
            }
            for (Cache cache : operation.caches()) {
                RegionCache served = RegionCache.behind(cache);
                Keys keys = served == null ? null : served.keys(evict == null ? method.valueType() : Object.class);
                Target target = new Target(operation, cache, keys == null || blocks() ? keys : keys.pinned(), null);
                if (cacheable) {
                    reads.add(target.entry(null));
                    continue;
                }
                target = blocks() ? target : target.withCallersEntry();
                if (evict == null) {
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
        Object result = style.serve(this, invocation);
        if (!blocks() && !wroteOnCallersThread && TransactionSynchronizationManager.isActualTransactionActive()) {
            writes.forEach(Target::evictWithTransaction);
        }
        return result;
    }

    private boolean blocks() {
        return style instanceof BlockingStyle;
    }

    boolean writesAfterwards() {
        return !writes.isEmpty();
    }

    boolean needsResult() {
        return !reads.isEmpty() || writesAfterwards();
    }

    R run() {
        R result = earlyEvictions.isEmpty() ? obtain() : evictAndObtain();
        return writes.isEmpty()
                ? result
                : style.then(
                        result,
                        value -> style.then(inTurn(writes, target -> write(target, value)), done -> style.just(value)));
    }

    /**
     * A method that only writes is called at once, because it may need its caller's thread, and its result waits. But a
     * future's work starts with the call, and so has to wait for an eviction that its reads could overtake.
     */
    private R evictAndObtain() {
        R evicted = evictBeforehand();
        if (!reads.isEmpty()
                || (style instanceof FutureStyle && earlyEvictions.stream().anyMatch(Target::canBeOvertaken))) {
            return style.then(evicted, done -> obtain());
        }
        try {
            R result = style.proceed(invocation);
            return style.then(evicted, done -> result);
        } catch (RuntimeException failure) {
            return style.then(evicted, done -> {
                throw failure;
            });
        }
    }

    /** No eviction waits for another to start, so all of a future's are on their way before its method is called. */
    R evictBeforehand() {
        return inTurn(earlyEvictions.stream().map(target -> evict(target, null)).toList(), eviction -> eviction);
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
        wroteOnCallersThread = Thread.currentThread().equals(caller);
        Operation operation = target.operation();
        if (!operation.appliesTo(value)) {
            return style.just(null);
        }
        if (operation.getOperation() instanceof CacheEvictOperation) {
            return evict(target, value);
        }
        return operation.stores(value) ? put(target, value) : style.just(null);
    }

    /** If the key is not what it was for the caller, there is no telling which is right, and so both are evicted. */
    private R put(Target target, @Nullable Object value) {
        Entry entry = target.entryHere(value);
        if (entry == null || target.differsForCaller(entry)) {
            return evict(target, value);
        }
        Keys keys = target.keys();
        if (keys != null) {
            return style.put(keys.storing(entry.key(), any -> true), entry.id(), value);
        }
        target.operation().putInto(target.cache(), entry.key(), value);
        return style.just(null);
    }

    private R evict(Target target, @Nullable Object result) {
        Keys keys = target.keys();
        if (keys == null) {
            if (target.clears()) {
                target.operation().evictFrom(target.cache(), null);
            } else {
                target.entries(result).forEach(entry -> target.operation().evictFrom(target.cache(), entry.key()));
            }
            return style.just(null);
        }
        return target.clears()
                ? style.clear(keys.region())
                : inTurn(target.entries(result), entry -> style.evict(keys.region(), entry.id()));
    }

    private <T> R inTurn(List<T> items, Function<T, R> step) {
        R done = style.just(null);
        for (T item : items) {
            done = style.then(done, previous -> step.apply(item));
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
            strayed = !Thread.currentThread().equals(caller) && !reads.stream().allMatch(Entry::resolvesAlikeHere);
            ran = true;
            return result;
        }
    }
}
