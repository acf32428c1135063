package io.github.cacheclient.benchmarks.subject;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The keys under one prefix, read through one API, with the {@link Table} behind them. */
public interface Cache {
    /** What is added to the entries. */
    enum Variant {
        PLAIN,
        /** Each id has a tag of its own. */
        ONE_TAG,
        /** Every id has the same 100 tags. */
        HUNDRED_TAGS,
        /** The TTL is computed from the value. */
        OWN_TTL,
        /** The region has a tag in its settings. */
        TAGGED_REGION
    }

    default Cache with(Variant variant) {
        if (variant != Variant.PLAIN) {
            throw new UnsupportedOperationException(variant.name());
        }
        return this;
    }

    @Nullable
    Object get(Long id);

    /** Reads without blocking, and loads a missing row. */
    default CompletionStage<?> getAsync(Long id) {
        throw new UnsupportedOperationException("getAsync");
    }

    default Map<Long, Object> getAll(Set<Long> ids) {
        throw new UnsupportedOperationException("getAll");
    }

    default void evict(Long id) {
        throw new UnsupportedOperationException("evict");
    }

    default @Nullable Object getIfPresent(Long id) {
        throw new UnsupportedOperationException("getIfPresent");
    }

    default void put(Long id, Object value) {
        throw new UnsupportedOperationException("put");
    }

    default void evictAll(Set<Long> ids) {
        throw new UnsupportedOperationException("evictAll");
    }

    default void clear() {
        throw new UnsupportedOperationException("clear");
    }

    /** Invalidates every key under the prefix, as a write does to the lists that may show its row. */
    default void evictLists() {
        throw new UnsupportedOperationException("evictLists");
    }

    /** Stores a row before a measurement. Overridden where a miss is slow. */
    default void fill(Long id) {
        get(id);
    }

    /** Builds the filter from the ids 0 to {@code ids}, exclusive. */
    default void buildFilter(long ids) {
        throw new UnsupportedOperationException("buildFilter");
    }
}
