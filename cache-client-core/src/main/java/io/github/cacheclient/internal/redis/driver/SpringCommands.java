package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.ReturnType;

/**
 * Runs one request at a time through Spring's connection, which every driver has. The commonest commands go through its
 * typed methods, and the rest through a script, which every driver sends to the master of its key.
 */
final class SpringCommands {
    /** So many keys miss a shard with a fifth of the keys once in a million times. */
    private static final int SHARD_PROBES = 64;

    private static final int KEYS_PER_SCRIPT = 200;
    private static final String SPRINGS_DRIVERS = "org.springframework.data.redis.connection.";

    private final Supplier<Key> keyOnThisNode;
    private volatile @Nullable Boolean sharded;

    SpringCommands(Supplier<Key> keyOnThisNode) {
        this.keyOnThisNode = keyOnThisNode;
    }

    @Nullable
    Object execute(RedisConnection connection, Request request) {
        try {
            return call(connection, request);
        } catch (Error e) {
            DriverErrors.keepOutOfThePool(connection);
            throw e;
        }
    }

    private @Nullable Object call(RedisConnection connection, Request request) {
        byte[][] args = request.args;
        if (request.script != null) {
            return eval(connection, request);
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
                RedisFailure refusal = DriverErrors.refusal(e);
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
        ReturnType type = switch (script.replyShape) {
            case NUMBER -> ReturnType.INTEGER;
            case LIST -> ReturnType.MULTI;
            case TEXT, ANY -> ReturnType.VALUE;
        };
        return connection.scriptingCommands().eval(source, type, script.keyCount, request.args);
    }

    /** Gives a driver's reply the form that {@link Replies} reads. */
    static @Nullable Object normalized(@Nullable Object reply) {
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
}
