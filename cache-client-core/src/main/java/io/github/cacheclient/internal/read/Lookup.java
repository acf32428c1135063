package io.github.cacheclient.internal.read;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A read whose caller loads for itself, or never does. Its miss is fenced by a token that makes nobody wait.
 *
 * @param <V> the cached value
 */
public final class Lookup<V> {
    private final Read<Object, V> query;
    private final KeyRead<Object, V> want;
    private final LoadStep loads;
    private final boolean hit;

    public Lookup(Read<Object, V> query, KeyRead<Object, V> want, LoadStep loads) {
        this.query = query;
        this.want = want;
        this.loads = loads;
        this.hit = want.step == KeyRead.Step.DONE;
    }

    public boolean hit() {
        return hit;
    }

    /** On a hit, the value; null if there is no such row. */
    public @Nullable V value() {
        return want.value;
    }

    /** After a miss, stores what was loaded since, unless the key has been evicted or written. From any one thread. */
    public void fill(@Nullable V value) {
        if (want.step == KeyRead.Step.LOAD) {
            loads.store(query, List.of(want), Collections.singletonList(value));
        }
    }

    /** As {@link #fill}, for a thread that must not block. */
    public void fillWithoutWaiting(@Nullable V value) {
        query.awaitsWrites = false;
        fill(value);
    }

    /**
     * Runs the caller's own load under the region's cap, counted and observed like any other. If it returns a
     * {@link CompletionStage}, it counts against the cap until that completes.
     */
    public <T> @Nullable T underCap(Supplier<@Nullable T> load) {
        query.awaitPermit(want.key);
        return loads.run(query, () -> {
            T result = load.get();
            if (result instanceof CompletionStage<?> pending) {
                query.holdPermitUntil(pending);
            }
            return result;
        });
    }
}
