package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.connection.RedisConnection;

/** Deals with the exceptions of a borrowed connection, whichever driver threw them. */
final class DriverErrors {
    private static final long HEAP_PAUSE_NANOS = 10_000_000;

    private DriverErrors() {}

    /**
     * Before version 8, Jedis notices only failures of the network. After any other it would lend the socket, with our
     * replies unread, to its next user, who may be the application.
     *
     * @param connection Spring's connection, or the driver's own
     */
    static void keepOutOfThePool(Object connection) {
        while (true) {
            try {
                Object driver =
                        connection instanceof RedisConnection springs ? springs.getNativeConnection() : connection;
                if (driver.getClass().getName().startsWith("redis.clients.jedis.")) {
                    JedisPipeline.markBroken(driver);
                }
                return;
            } catch (OutOfMemoryError stillFull) {
                LockSupport.parkNanos(HEAP_PAUSE_NANOS);
            }
        }
    }

    /** The error that Redis answered with, or null if {@code thrown} is a failure to reach it. */
    static @Nullable RedisFailure refusal(Throwable thrown) {
        // Redisson adds the channel and the arguments to the server's words.
        String message = String.valueOf(
                        NestedExceptionUtils.getMostSpecificCause(thrown).getMessage())
                .split("channel:|params:", 2)[0];
        return RedisFailure.codeIn(message) != null || message.startsWith("ERR") ? RedisFailure.refusal(message) : null;
    }

    /** Names only the class, since drivers quote a command's arguments in their messages. */
    static RedisFailure unanswered(Throwable thrown) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(thrown);
        return cause instanceof RedisFailure known
                ? known
                : RedisFailure.unanswered(cause.getClass().getName());
    }
}
