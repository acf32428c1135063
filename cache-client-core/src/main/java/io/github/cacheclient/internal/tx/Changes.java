package io.github.cacheclient.internal.tx;

import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a completed transaction leaves to be done in the cache.
 *
 * @param fills the write-backs of what it loaded; one that fails only costs a later miss
 */
public record Changes(List<Eviction> evictions, List<Put> puts, List<PrefixClear> clears, List<Request> fills) {
    /**
     * A value to store behind its fence.
     *
     * @param instead what is done if the value cannot be stored; it includes {@code filterAdds}
     * @param store gives the write at commit, or null if the value is no longer the one that was put
     */
    public record Put(Eviction instead, List<Request> filterAdds, Supplier<@Nullable Request> store) {}

    /** Carries changes out. */
    @FunctionalInterface
    public interface Applier {
        /** Returns a future that never fails, since the database's outcome stands. Clears block, on {@code scans}. */
        CompletableFuture<?> apply(Changes changes, Executor scans);
    }
}
