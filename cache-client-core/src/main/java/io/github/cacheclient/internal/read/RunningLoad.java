package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.concurrent.CallLifetime;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.region.LoadCap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A loader call in progress, as the reads that it makes see it. */
public final class RunningLoad {
    private static final ThreadLocal<Slot> CURRENT = ThreadLocal.withInitial(Slot::new);

    /** Whether it is a background rebuild, which must stay out of its caller's transaction. */
    public final boolean background;

    final CallLifetime call;
    final LoadCap cap;
    final @Nullable RunningLoad outer;

    private volatile boolean finished;
    private @Nullable LoadCap loan;
    private @Nullable Long firstWaitForBatch;

    RunningLoad(CallLifetime call, LoadCap cap, @Nullable RunningLoad outer, boolean background) {
        this.background = background;
        this.call = call;
        this.cap = cap;
        this.outer = outer != null && outer.isRunning() ? outer : null;
    }

    /** Returns the load whose loader this thread is running, if any. */
    public static @Nullable RunningLoad current() {
        return CURRENT.get().load;
    }

    @Nullable
    Object run(Supplier<@Nullable Object> loader) {
        Slot slot = CURRENT.get();
        RunningLoad before = slot.load;
        slot.load = this;
        try {
            return loader.get();
        } finally {
            slot.load = before;
        }
    }

    void finish() {
        finished = true;
    }

    boolean isRunning() {
        return !finished && !call.ended;
    }

    /** Returns the one permit that this load lends to the reads it makes, each in turn, while it waits for them. */
    synchronized LoadCap loan(Time time) {
        if (loan == null) {
            loan = new LoadCap(1, time);
        }
        loan.reclaim();
        return loan;
    }

    /** Returns when a read inside the outermost load first waited for a batch; that is {@code now} the first time. */
    synchronized long firstWaitForBatch(long now) {
        if (firstWaitForBatch == null) {
            firstWaitForBatch = outer == null ? now : outer.firstWaitForBatch(now);
        }
        return firstWaitForBatch;
    }

    /** A field, unlike a thread-local's value, can be reset without a call, which a full stack could fail. */
    private static final class Slot {
        @Nullable
        RunningLoad load;
    }
}
