package io.github.cacheclient.internal.read;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one step has set going for some ids: what to wait for, and how each id's next state then follows. */
final class Round {
    private final List<CompletableFuture<?>> awaited = new ArrayList<>(2);
    private final List<Supplier<KeyState>> outcomes;
    private Runnable afterwards = () -> {};
    private @Nullable Runnable abandon;

    Round(int ids) {
        this.outcomes = new ArrayList<>(ids);
    }

    /** Waits for futures that time out by themselves, as replies do. */
    void awaitAll(List<? extends CompletableFuture<?>> futures) {
        awaited.addAll(futures);
    }

    /** The same for one, which it returns. */
    <T extends CompletableFuture<?>> T await(T future) {
        awaited.add(future);
        return future;
    }

    /** Waits for something that can take as long as a load. If the caller leaves, {@code onAbandon} runs instead. */
    void awaitLong(CompletableFuture<?> future, Runnable onAbandon) {
        awaited.add(future);
        abandon = onAbandon;
    }

    /** Gives the next id's state. It is asked for once all that is awaited is done, on the thread that drives the read. */
    void then(Supplier<KeyState> outcome) {
        outcomes.add(outcome);
    }

    void then(KeyState state) {
        outcomes.add(() -> state);
    }

    /** Runs once every id has its next state. */
    void afterwards(Runnable action) {
        afterwards = action;
    }

    /** Returns a future that is not done yet, if there is one. The last is tried first, since replies come in order. */
    @Nullable
    CompletableFuture<?> pending() {
        for (int last = awaited.size() - 1; last >= 0; last--) {
            if (!awaited.get(last).isDone()) {
                return awaited.get(last);
            }
            awaited.remove(last);
        }
        return null;
    }

    KeyState outcome(int index) {
        return outcomes.get(index).get();
    }

    void finish() {
        afterwards.run();
    }

    boolean isLong() {
        return abandon != null;
    }

    void abandon() {
        if (abandon != null) {
            abandon.run();
        }
    }
}
