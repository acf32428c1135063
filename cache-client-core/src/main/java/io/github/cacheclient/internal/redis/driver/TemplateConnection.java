package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;

/**
 * Runs calls on worker threads, on connections borrowed from the factory. So a caller waits only for our timeout, and
 * its transaction never captures a command.
 *
 * <p>Jedis outside a Cluster takes any command as it is. With other drivers, the commonest commands go through
 * Spring's typed methods, and the rest through a script, which every driver sends to the master of its key.
 */
final class TemplateConnection implements Connection {
    /** Half of the default Jedis pool, which the application shares. */
    static final int DEPTH = 4;

    /** So many keys miss a shard with a fifth of the keys once in a million times. */
    private static final int SHARD_PROBES = 64;

    private static final int KEYS_PER_SCRIPT = 200;
    private static final String SPRINGS_DRIVERS = "org.springframework.data.redis.connection.";
    private static final long HEAP_PAUSE_NANOS = 10_000_000;

    private final RedisConnectionFactory factory;
    private final Executor workers;
    private final Supplier<Key> keyOnThisNode;
    private volatile boolean open = true;
    private volatile @Nullable Boolean sharded;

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
        } catch (Throwable e) {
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
            reply = normalized(execute(connection, call.request()));
        } catch (RuntimeException e) {
            RedisFailure refusal = refusal(e);
            if (refusal == null) {
                throw e;
            }
            call.done().accept(null, refusal);
            return;
        } catch (Error e) {
            open = false;
            keepOutOfThePool(connection);
            throw e;
        }
        call.done().accept(reply, null);
    }

    /**
     * An older Jedis would lend a connection with half a reply unread to its next user, who may be the application. The
     * newest, whose native connection is a whole pool, sees to this itself.
     */
    private static void keepOutOfThePool(RedisConnection connection) {
        while (true) {
            try {
                if (connection.getNativeConnection().getClass().getSimpleName().equals("Jedis")) {
                    Object socket = PropertyAccessorFactory.forBeanPropertyAccess(connection.getNativeConnection())
                            .getPropertyValue("client");
                    new DirectFieldAccessor(Objects.requireNonNull(socket)).setPropertyValue("broken", true);
                }
                return;
            } catch (OutOfMemoryError stillFull) {
                LockSupport.parkNanos(HEAP_PAUSE_NANOS);
            }
        }
    }

    private static boolean isPlainJedis(RedisConnection connection) {
        return connection.getClass().getSimpleName().equals("JedisConnection");
    }

    private @Nullable Object execute(RedisConnection connection, Request request) {
        byte[][] args = request.args;
        if (request.script != null) {
            return eval(connection, request);
        }
        if (isPlainJedis(connection)) {
            return connection.execute(request.command, args);
        }
        return switch (request.command) {
            case Request.GET ->
                mayReadReplicas(connection)
                        ? eval(connection, request)
                        : connection.stringCommands().get(args[0]);
            case "MGET" ->
                mayReadReplicas(connection) && !isSharded(connection, keyOnThisNode.get())
                        ? readByScript(connection, args)
                        : connection.stringCommands().mGet(args);
            case "STRLEN" -> connection.stringCommands().strLen(args[0]);
            case "DEL" -> connection.keyCommands().del(args);
            default -> eval(connection, request.key != null ? request : toThisNode(connection, request));
        };
    }

    /**
     * Redisson reads from replicas by default, and they can hold an evicted value. It runs scripts on the master. Jedis
     * reads only masters, and a Lettuce factory that does not is refused.
     */
    private static boolean mayReadReplicas(RedisConnection connection) {
        String name = connection.getClass().getName();
        return !name.startsWith(SPRINGS_DRIVERS + "jedis.") && !name.startsWith(SPRINGS_DRIVERS + "lettuce.");
    }

    private static List<@Nullable Object> readByScript(RedisConnection connection, byte[][] keys) {
        List<@Nullable Object> values = new ArrayList<>(keys.length);
        for (int from = 0; from < keys.length; from += KEYS_PER_SCRIPT) {
            Object[] some = Arrays.copyOfRange(keys, from, Math.min(keys.length, from + KEYS_PER_SCRIPT));
            values.addAll(Replies.list(eval(connection, Request.of(Script.readingAll(some.length), some))));
        }
        return values;
    }

    /** A script reaches one shard of a proxy, whose answer to INFO or SCAN must not pass for that of the whole. */
    private Request toThisNode(RedisConnection connection, Request keyless) {
        Key key = keyOnThisNode.get();
        if (!(connection instanceof RedisClusterConnection) && isSharded(connection, key)) {
            throw RedisFailure.refusal("ERR unsupported by a proxy that spreads keys over several servers");
        }
        return keyless.routedBy(key);
    }

    /** Asks by script, because a proxy may hang up on INFO itself, and the application shares this connection. */
    private boolean isSharded(RedisConnection connection, Key key) {
        Boolean known = sharded;
        if (known == null) {
            try {
                known = IntStream.range(0, SHARD_PROBES)
                                .mapToObj(probe -> Request.SERVER_INFO.routedBy(key.plus(":" + probe * 7919)))
                                .map(info -> Replies.runId(normalized(eval(connection, info))))
                                .distinct()
                                .limit(2)
                                .count()
                        > 1;
            } catch (RuntimeException e) {
                RedisFailure refusal = refusal(e);
                if (refusal == null || !refusal.deniesCommand()) {
                    throw e;
                }
                known = false;
            }
            sharded = known;
        }
        return known;
    }

    private static @Nullable Object eval(RedisConnection connection, Request request) {
        Script script = request.asScript();
        byte[] source = Request.bytes(script.source);
        if (isPlainJedis(connection)) {
            // Jedis 3's own eval has no timeout, so a dead connection would never go back to the application's pool.
            return connection.execute("EVAL", joined(source, Request.bytes(script.keyCount), request.args));
        }
        ReturnType type = switch (script.replyShape) {
            case NUMBER -> ReturnType.INTEGER;
            case LIST -> ReturnType.MULTI;
            case TEXT, ANY -> ReturnType.VALUE;
        };
        return connection.scriptingCommands().eval(source, type, script.keyCount, request.args);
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
    private static @Nullable RedisFailure refusal(Throwable thrown) {
        // Redisson adds the channel and the arguments to the server's words.
        String message = String.valueOf(
                        NestedExceptionUtils.getMostSpecificCause(thrown).getMessage())
                .split("channel:|params:", 2)[0];
        return RedisFailure.codeIn(message) != null || message.startsWith("ERR") ? RedisFailure.refusal(message) : null;
    }

    private static void fail(List<Call> calls, RedisFailure failure) {
        calls.forEach(call -> call.done().accept(null, failure));
    }

    @Override
    public int depth() {
        return DEPTH;
    }

    @Override
    public boolean isPooled() {
        return true;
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
