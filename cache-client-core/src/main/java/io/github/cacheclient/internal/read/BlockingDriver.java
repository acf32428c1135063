package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheClientException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Drives a read on its caller's thread, so that a blocking loader has that thread's transaction and context. */
public final class BlockingDriver {
    private BlockingDriver() {}

    /** Returns the read once every id is answered, or throws its failure. */
    public static <ID, V> Read<ID, V> run(Read<ID, V> read) {
        try {
            for (CompletableFuture<?> awaited = read.advance(); awaited != null; awaited = read.advance()) {
                if (read.waitsLong()) {
                    read.path.redis.flush();
                    awaitInterruptibly(read, awaited);
                } else {
                    read.path.redis.linger(awaited);
                    awaitReply(awaited);
                }
            }
            return read;
        } finally {
            read.lifetime.ended = true;
        }
    }

    /** The wait is short, so an interrupt is kept for later. */
    private static void awaitReply(CompletableFuture<?> reply) {
        try {
            reply.join();
        } catch (CompletionException | CancellationException failed) {
            // The read finds the failure in the reply.
        }
    }

    private static void awaitInterruptibly(Read<?, ?> read, CompletableFuture<?> awaited) {
        try {
            awaited.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            read.fail(new CacheClientException("Interrupted while waiting for " + read.keys.get(0).key, e));
        } catch (ExecutionException failed) {
            // The read finds the failure in what it awaited.
        }
    }
}
