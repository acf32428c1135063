package io.github.cacheclient.internal.read;

import io.github.cacheclient.history.Row;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A read that the test drives, one round at a time. */
final class SteppedRead {
    final List<Integer> ids;
    Map<Integer, Row> values;
    Throwable failure;
    boolean cancelled;

    private final Read<Integer, Row> read;
    private CompletableFuture<?> awaited = CompletableFuture.completedFuture(null);

    SteppedRead(List<Integer> ids, Read<Integer, Row> read) {
        this.ids = ids;
        this.read = read;
    }

    boolean hasEnded() {
        return values != null || failure != null;
    }

    boolean canStep() {
        return !hasEnded() && awaited.isDone();
    }

    /** Starts the next round. If that goes to Redis, its replies are in on return, but have not been acted on. */
    void step() {
        try {
            awaited = read.advance();
        } catch (RuntimeException thrown) {
            failure = thrown;
        }
        read.path.redis.flush();
        if (awaited == null) {
            values = read.values();
        } else if (failure == null && !read.waitsLong()) {
            awaited.handle((reply, thrown) -> null).join();
        }
    }

    /** Steps until it has ended, or waits for a load or a permit. */
    SteppedRead run() {
        while (canStep()) {
            step();
        }
        return this;
    }

    void cancel() {
        cancelled = true;
        read.cancel();
        step();
    }
}
