package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection to one node. It never reconnects and never sends a command twice: a broken one is replaced. */
public interface Connection {

    /** Sends the calls together, without blocking. Each gets its own reply or a failure, once at most. */
    void send(List<Call> calls);

    /** How many sends may usefully be unanswered at once. */
    int depth();

    /** Whether each send may take another socket, so that one's replies say nothing of another's. */
    default boolean isPooled() {
        return false;
    }

    boolean isOpen();

    /**
     * Passes on the keys of each invalidation that Redis pushes; none means every key.
     *
     * @return false if the connection cannot receive pushes
     */
    boolean onInvalidation(Consumer<List<?>> keys);

    /** Calls {@code listener} as a reply arrives or a large request leaves, if the connection can tell. */
    default void onProgress(Runnable listener) {}

    void close();

    /** Sends one request and blocks for its reply. */
    default @Nullable Object call(Request request, Duration timeout) {
        CompletableFuture<@Nullable Object> answer = new CompletableFuture<>();
        send(List.of(new Call(request, false, (reply, failure) -> {
            if (failure == null) {
                answer.complete(reply);
            } else {
                answer.completeExceptionally(failure);
            }
        })));
        try {
            // Not orTimeout, whose scheduler thread would outlive the client.
            return answer.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RedisFailure.of(e);
        } catch (ExecutionException | TimeoutException e) {
            throw RedisFailure.of(e);
        }
    }

    /** A request on its way. {@code asking} means that it follows a Cluster ASK redirection. */
    record Call(Request request, boolean asking, BiConsumer<@Nullable Object, @Nullable RedisFailure> done) {}
}
