package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.region.LoadCap;
import io.github.cacheclient.internal.region.Permit;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * One read's dealings with the load cap.
 *
 * <p>A caller that holds a database connection needs no permit: its pool bounds it, and its waiting would starve that
 * pool. A nested read that could deadlock on the cap runs on a loan of the enclosing load's permit instead. That is a
 * read of the loader's own region, or of one whose loaders have been seen to read the loader's.
 */
final class ReadPermit {
    private static final long SHORTEST_THREAD_WAIT = TimeUnit.SECONDS.toNanos(1);

    /** In a long queue that does not drain, a caller blocks its thread for about this share of the load timeout at most. */
    private static final int THREAD_WAIT_DIVISOR = 30;

    private static final @Nullable Method IS_VIRTUAL = ClassUtils.getMethodIfAvailable(Thread.class, "isVirtual");

    private final Read<?, ?> read;
    private @Nullable Permit held;
    private @Nullable Boolean holdsConnection;

    ReadPermit(Read<?, ?> read) {
        this.read = read;
    }

    /** Says whether the caller had a database connection when the read first missed. */
    boolean holdsConnection() {
        if (holdsConnection == null) {
            holdsConnection = read.scope.holdsConnection();
        }
        return holdsConnection;
    }

    boolean isHeld() {
        return held != null && held.granted.isDone();
    }

    boolean isAvailable() {
        if (isHeld() || holdsConnection() || read.keyspace.region.cap.hasRoom(read.keyspace.nameInCap())) {
            return true;
        }
        LoadCap loan = loan();
        return loan != null && loan.hasRoom("");
    }

    boolean tryAcquire(Key key) {
        if (isHeld() || holdsConnection()) {
            return true;
        }
        LoadCap loan = loan();
        held = loan == null ? null : loan.tryAcquire("", key, read.lifetime);
        if (held == null) {
            held = read.keyspace.region.cap.tryAcquire(read.keyspace.nameInCap(), key, read.lifetime);
        }
        return held != null;
    }

    /** Returns a future that completes when the permit is held, or throws if the wait would be too long. */
    CompletableFuture<?> enqueue(Key key) {
        if (tryAcquire(key)) {
            return Futures.done();
        }
        LoadCap loan = loan();
        long left = read.nanosLeft();
        held = loan != null
                ? loan.enqueue("", key, read.lifetime, left, left)
                : read.keyspace.region.cap.enqueue(read.keyspace.nameInCap(), key, read.lifetime, left, threadWait());
        if (held == null) {
            throw read.overloaded("The queue for a permit to load " + key + " is too long to be served in time");
        }
        return held.granted;
    }

    /** Only a platform thread that serves a caller is scarce: blocked, it cannot answer the hits that are asked for. */
    private long threadWait() {
        boolean scarce = read.scope.caller() == CallScope.Caller.BLOCKING
                && read.purpose.servesCaller()
                && (IS_VIRTUAL == null
                        || Boolean.FALSE.equals(ReflectionUtils.invokeMethod(IS_VIRTUAL, Thread.currentThread())));
        return scarce ? Math.max(SHORTEST_THREAD_WAIT, read.timeoutNanos() / THREAD_WAIT_DIVISOR) : Long.MAX_VALUE;
    }

    private @Nullable LoadCap loan() {
        RunningLoad innermost = read.scope.enclosing();
        for (RunningLoad outer = innermost;
                innermost != null && outer != null && outer.isRunning();
                outer = outer.outer) {
            if (read.keyspace.region.cap.formsCycleWith(outer.cap)) {
                return innermost.loan(read.path.time);
            }
        }
        return null;
    }

    /** Leaves the permit to an asynchronous load, which keeps it even if the read stops waiting. */
    void holdUntil(CompletionStage<?> load) {
        if (held != null) {
            held.holdUntil(load);
            held = null;
        }
    }

    void release() {
        if (held != null) {
            held.release();
            held = null;
        }
    }
}
