package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;

/**
 * Runs calls on worker threads, on connections borrowed from the factory. So a caller waits only for our timeout, and
 * its transaction never captures a command.
 */
final class TemplateConnection implements Connection {
    /** Half of the default Jedis pool, which the application shares. */
    static final int DEPTH = 4;

    private final RedisConnectionFactory factory;
    private final Executor workers;
    private final Supplier<Key> keyOnThisNode;
    private volatile boolean open = true;

    TemplateConnection(RedisConnectionFactory factory, Executor workers, Supplier<Key> keyOnThisNode) {
        this.factory = factory;
        this.workers = workers;
        this.keyOnThisNode = keyOnThisNode;
    }

    @Override
    public void send(List<Call> calls) {
        try {
            workers.execute(() -> run(calls));
        } catch (RejectedExecutionException e) {
            fail(calls, RedisFailure.unsent("every thread is waiting for the driver"));
        }
    }

    private void run(List<Call> calls) {
        int finished = 0;
        try (RedisConnection connection = factory.getConnection()) {
            for (; finished < calls.size() && open; finished++) {
                run(connection, calls.get(finished));
            }
        } catch (RuntimeException e) {
            open = false;
            // Only the class: drivers quote a command's arguments in their messages.
            String why = NestedExceptionUtils.getMostSpecificCause(e).getClass().getName();
            fail(
                    calls.subList(finished, calls.size()),
                    Objects.requireNonNullElse(refusal(e), RedisFailure.unanswered(why)));
            return;
        }
        fail(calls.subList(finished, calls.size()), RedisFailure.unsent("the connection was closed"));
    }

    private void run(RedisConnection connection, Call call) {
        Object reply;
        try {
            reply = execute(connection, call.request());
        } catch (RuntimeException e) {
            RedisFailure refusal = refusal(e);
            if (refusal == null) {
                throw e;
            }
            call.done().accept(null, refusal);
            return;
        }
        call.done().accept(reply, null);
    }

    private @Nullable Object execute(RedisConnection connection, Request request) {
        if (request.script != null) {
            return eval(connection, request.script, ReturnType.INTEGER, request.args);
        }
        return switch (request.command) {
            case Request.GET -> connection.stringCommands().get(request.args[0]);
            case "MGET" -> connection.stringCommands().mGet(request.args);
            default -> {
                Key key = request.key == null ? keyOnThisNode.get() : request.key;
                byte[][] parts = joined(key.bytes, Request.bytes(request.command), request.args);
                List<?> wrapped = Replies.list(eval(connection, Script.CALL, ReturnType.MULTI, parts));
                yield wrapped.isEmpty() ? null : normalized(wrapped.get(0));
            }
        };
    }

    private static @Nullable Object eval(RedisConnection connection, Script script, ReturnType type, byte[][] parts) {
        byte[] source = Request.bytes(script.source);
        if (connection.getClass().getSimpleName().equals("JedisConnection")) {
            // Jedis 3's own eval has no timeout, so a dead connection would never go back to the application's pool.
            return connection.execute("EVAL", joined(source, Request.bytes(script.keyCount), parts));
        }
        return connection.scriptingCommands().eval(source, type, script.keyCount, parts);
    }

    private static byte[][] joined(byte[] first, byte[] second, byte[][] rest) {
        byte[][] all = new byte[rest.length + 2][];
        all[0] = first;
        all[1] = second;
        System.arraycopy(rest, 0, all, 2, rest.length);
        return all;
    }

    private static @Nullable Object normalized(@Nullable Object reply) {
        if (reply instanceof List<?> nested) {
            List<@Nullable Object> flat = new ArrayList<>();
            for (Object element : nested) {
                Object part = normalized(element);
                if (part instanceof List<?> parts) {
                    flat.addAll(parts);
                } else {
                    flat.add(part);
                }
            }
            return flat;
        }
        return reply instanceof String text ? Request.bytes(text) : reply;
    }

    /** The error that Redis answered with, or null if {@code thrown} is a failure to reach it. */
    private static @Nullable RedisFailure refusal(RuntimeException thrown) {
        String message =
                String.valueOf(NestedExceptionUtils.getMostSpecificCause(thrown).getMessage());
        String code = RedisFailure.codeIn(message.split("params:", 2)[0]);
        return code != null
                ? RedisFailure.refusal(code)
                : message.startsWith("ERR") ? RedisFailure.refusal("ERR") : null;
    }

    private static void fail(List<Call> calls, RedisFailure failure) {
        calls.forEach(call -> call.done().accept(null, failure));
    }

    @Override
    public int depth() {
        return DEPTH;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean onInvalidation(Consumer<List<?>> keys) {
        return false;
    }

    @Override
    public void close() {
        open = false;
    }
}
