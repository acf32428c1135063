package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Pipelines on a socket from Jedis's pool. Spring's pipeline refuses a Cluster, and holds every reply until the last.
 *
 * <p>Jedis's {@link Connection} is written to and read from in the same way in every version. The methods that lead to
 * it differ in their types, so they are called by reflection.
 */
final class JedisPipeline implements DriverPipeline {
    private static final Method GET_CLIENT = ClassUtils.getMethod(Jedis.class, "getClient");
    private static final Field BROKEN = field(Connection.class, "broken");

    private final Object client;
    private final boolean cluster;

    JedisPipeline(RedisConnection connection) {
        this.client = connection.getNativeConnection();
        this.cluster = connection instanceof RedisClusterConnection;
    }

    /**
     * In a Cluster, a request with no key is left to Jedis's own routing. Each handshake begins with one, which makes
     * Jedis look for the successor of a master that has gone.
     */
    @Override
    public boolean takes(Request request) {
        return !cluster || request.key != null;
    }

    @Override
    public void exchange(List<Request> requests, Outcomes outcomes) {
        if (client instanceof Jedis) {
            exchange(socketOf(client), requests, outcomes);
            return;
        }
        try (Closeable borrowed = (Closeable) borrow(requests.get(0))) {
            exchange(socketOf(borrowed), requests, outcomes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a socket from a client that is a whole pool: a Cluster's, or any from Spring Data Redis 4.1 on. */
    private Object borrow(Request first) {
        if (cluster) {
            Method fromSlot = ClassUtils.getMethod(client.getClass(), "getConnectionFromSlot", int.class);
            return invoke(fromSlot, client, Objects.requireNonNull(first.key).slot());
        }
        Field provider = field(client.getClass(), "provider");
        return invoke(
                Objects.requireNonNull(ReflectionUtils.findMethod(provider.getType(), "getConnection")),
                Objects.requireNonNull(ReflectionUtils.getField(provider, client)));
    }

    private void exchange(Connection socket, List<Request> requests, Outcomes outcomes) {
        try {
            for (Request request : requests) {
                byte[] command = Request.bytes(request.script == null ? request.command : "EVAL");
                socket.sendCommand(() -> command, DriverPipeline.arguments(request));
            }
            for (int index = 0; index < requests.size(); index++) {
                receive(socket, index, outcomes);
            }
        } catch (RuntimeException e) {
            DriverErrors.keepOutOfThePool(socket);
            throw DriverErrors.unanswered(e);
        } catch (Error e) {
            DriverErrors.keepOutOfThePool(socket);
            throw e;
        }
    }

    private void receive(Connection socket, int index, Outcomes outcomes) {
        Object reply;
        try {
            reply = socket.getOne();
        } catch (JedisDataException error) {
            RedisFailure refusal = RedisFailure.refusal(String.valueOf(error.getMessage()));
            // A redirection is left to Jedis, which corrects its table of slots as it follows it.
            if (!cluster || !(refusal.is("MOVED") || refusal.is("ASK"))) {
                outcomes.accept(index, null, refusal);
            }
            return;
        }
        outcomes.accept(index, reply, null);
    }

    /** Makes Jedis's pool close a socket when it comes back. A client that is a whole pool has no one socket. */
    static void markBroken(Object driver) {
        if (driver instanceof Jedis || driver instanceof Connection) {
            ReflectionUtils.setField(BROKEN, socketOf(driver), true);
        }
    }

    private static Connection socketOf(Object jedisOrSocket) {
        return (Connection) (jedisOrSocket instanceof Jedis ? invoke(GET_CLIENT, jedisOrSocket) : jedisOrSocket);
    }

    private static Object invoke(Method method, Object target, Object... arguments) {
        return Objects.requireNonNull(ReflectionUtils.invokeMethod(method, target, arguments));
    }

    private static Field field(Class<?> type, String name) {
        Field field = Objects.requireNonNull(ReflectionUtils.findField(type, name), name);
        ReflectionUtils.makeAccessible(field);
        return field;
    }
}
