package io.github.cacheclient.internal.concurrent;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** What {@link CompletableFuture} lacks. */
public final class Futures {
    private Futures() {}

    public static CompletableFuture<@Nullable Void> done() {
        return CompletableFuture.completedFuture(null);
    }

    /** Returns a future that completes when all of {@code futures} have, and fails if any of them did. */
    public static CompletableFuture<?> all(List<? extends CompletableFuture<?>> futures) {
        return futures.size() == 1
                ? futures.get(0)
                : CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Takes off the wrapper that a dependent stage puts around a failure. */
    public static Throwable cause(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }

    /** Throws {@code failure} as it is, even if it is a checked exception that a loader did not declare. */
    @SuppressWarnings("unchecked")
    public static <E extends Throwable> RuntimeException rethrow(Throwable failure) throws E {
        throw (E) failure;
    }
}
