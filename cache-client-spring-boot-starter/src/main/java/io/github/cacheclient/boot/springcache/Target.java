package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.boot.springcache.RegionCache.Keys;
import io.github.cacheclient.boot.springcache.RegionCacheInterceptor.Operation;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;

/**
 * One cache of one annotation, in one call.
 *
 * <p>A write that follows a future or a publisher has two chances at its key. The caller's thread knows the tenant that
 * a key generator may add, and the thread that has the result sees the id that the method may have assigned.
 *
 * @param keys null if another manager is in charge of the cache
 * @param callersEntry what the key was on the caller's thread before the method ran, for such a write
 */
record Target(
        Operation operation,
        Cache cache,
        @Nullable Keys keys,
        @Nullable Entry callersEntry) {

    boolean clears() {
        return operation.getOperation() instanceof CacheEvictOperation evict && evict.isCacheWide();
    }

    /** Whether a read could find the old value although it follows the eviction to Redis. */
    boolean canBeOvertaken() {
        return keys != null && (clears() || keys.region().settings().localMaxBytes() > 0);
    }

    Entry entry(@Nullable Object result) {
        Object key = operation.key(result);
        return new Entry(this, key, keys == null ? key : keys.rules().idOf(key));
    }

    /** Remembers the key as it is now, if there is one yet. */
    Target withCallersEntry() {
        try {
            return clears() || operation.keyNeedsResult() ? this : new Target(operation, cache, keys, entry(null));
        } catch (RuntimeException notAssignedYet) {
            return this;
        }
    }

    /** Returns null if only the caller's thread could make the key. */
    @Nullable
    Entry entryHere(@Nullable Object result) {
        try {
            return entry(result);
        } catch (RuntimeException noKeyHere) {
            if (callersEntry == null) {
                throw noKeyHere;
            }
            return null;
        }
    }

    boolean differsForCaller(Entry here) {
        return callersEntry != null && !callersEntry.id().equals(here.id());
    }

    /** Returns each entry that the annotation may mean, the caller's first. */
    List<Entry> entries(@Nullable Object result) {
        Entry here = entryHere(result);
        return Stream.of(callersEntry, here != null && (callersEntry == null || differsForCaller(here)) ? here : null)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Has this thread's transaction evict too, since a write on another thread may come before the commit. */
    @SuppressWarnings(
            "FutureReturnValueIgnored") // The transaction keeps the eviction, so there is nothing to wait for.
    void evictWithTransaction() {
        if (keys != null && clears()) {
            keys.region().async().clear();
        } else if (keys != null && callersEntry != null) {
            keys.region().async().evict(callersEntry.id());
        }
    }

    /** A key, and what follows the prefix in Redis for it. */
    record Entry(Target target, Object key, Object id) {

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
