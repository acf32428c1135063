package io.github.cacheclient.benchmarks.subject;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The keys under one prefix, read through one API, with the {@link Table} behind them. */
public interface Cache {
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
