package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.redisson.Redisson;
import org.redisson.api.BatchOptions;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.client.protocol.decoder.ObjectListReplayDecoder;
import org.redisson.command.CommandBatchService;
import org.springframework.data.redis.connection.RedisConnection;

/**
 * Pipelines in one of Redisson's batches, which goes to the master and is not tried again. The pipeline of its Spring
 * connection takes no script, and loses every reply if one is an error.
 */
final class RedissonPipeline implements DriverPipeline {
    /**
     * A batch would turn an upper-case EVAL into EVALSHA, and load the script by a command that proxies and ACLs may
     * refuse.
     */
    private static final String EVAL = "eval";

    private final Redisson redisson;

    RedissonPipeline(RedisConnection connection) {
        this.redisson = (Redisson) connection.getNativeConnection();
    }

    @Override
    public boolean takes(Request request) {
        return request.key != null || request.command.equals("MGET");
    }

    @Override
    public void exchange(List<Request> requests, Outcomes outcomes) {
        List<CompletableFuture<Object>> replies = new ArrayList<>(requests.size());
        CommandBatchService batch;
        try {
            batch = new CommandBatchService(
                    redisson.getCommandExecutor(), BatchOptions.defaults().retryAttempts(0));
            // One key routes them all, because a batch for several masters would give one's error to the others' calls.
            byte[] route = requests.get(0).args[0];
            for (Request request : requests) {
                byte[][] arguments = DriverPipeline.arguments(request);
                replies.add(batch.<List<Object>, Object>writeAsync(
                                route,
                                ByteArrayCodec.INSTANCE,
                                new RedisCommand<>(
                                        request.script == null ? request.command : EVAL,
                                        new ObjectListReplayDecoder<>()),
                                Arrays.copyOf(arguments, arguments.length, Object[].class))
                        .toCompletableFuture());
            }
        } catch (LinkageError otherVersion) {
            // These classes are not part of Redisson's promised API. Nothing has been sent.
            return;
        }
        CompletableFuture<?> whole = batch.executeAsync().toCompletableFuture();
        for (int index = 0; index < replies.size(); index++) {
            CompletableFuture<Object> reply = replies.get(index);
            try {
                // A call that Redis put off, as with TRYAGAIN or LOADING, is never completed, and only the batch fails.
                outcomes.accept(index, reply.isDone() ? reply.join() : awaitEither(reply, whole), null);
            } catch (CompletionException failed) {
                RedisFailure refusal = DriverErrors.refusal(failed);
                if (refusal == null) {
                    throw DriverErrors.unanswered(failed);
                }
                // Redisson's mapper of renamed commands knows only the upper-case EVAL.
                if (reply.isCompletedExceptionally() && !(refusal.is("ERR") && refusal.deniesCommand())) {
                    outcomes.accept(index, null, refusal);
                }
            }
        }
    }

    private static Object awaitEither(CompletableFuture<Object> reply, CompletableFuture<?> whole) {
        CompletableFuture.anyOf(reply, whole).exceptionally(failure -> null).join();
        if (!reply.isDone()) {
            whole.join();
        }
        return reply.join();
    }
}
