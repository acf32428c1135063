package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Runs calls on worker threads, on connections borrowed from the factory. So a caller waits only for our timeout, and
 * its transaction never captures a command.
 *
 * <p>On Jedis and Redisson the calls of a send share one round trip. On other drivers they go one at a time.
 */
final class TemplateConnection implements Connection {
    /** Half of the default Jedis pool, which the application shares. */
    static final int DEPTH = 4;

    private final RedisConnectionFactory factory;
    private final Executor workers;
    private final SpringCommands commands;
    private final WriteOrder order;
    private volatile boolean open = true;

    TemplateConnection(
            RedisConnectionFactory factory, Executor workers, Supplier<Key> keyOnThisNode, WriteOrder order) {
        this.factory = factory;
        this.workers = workers;
        this.commands = new SpringCommands(keyOnThisNode);
        this.order = order;
    }

    @Override
    public void send(List<Call> calls) {
        Send send = new Send(calls);
        try {
            workers.execute(send);
        } catch (RejectedExecutionException e) {
            send.failTheRest(RedisFailure.unsent("every thread is waiting for the driver"));
        }
    }

    /** Goes by names, since a driver may be absent. A wrapper of the application's is not bypassed, and gets none. */
    private static @Nullable DriverPipeline pipelineOf(RedisConnection connection) {
        return switch (connection.getClass().getName()) {
            case "org.springframework.data.redis.connection.jedis.JedisConnection",
                    "org.springframework.data.redis.connection.jedis.JedisClusterConnection" ->
                new JedisPipeline(connection);
            case "org.redisson.spring.data.connection.RedissonConnection",
                    "org.redisson.spring.data.connection.RedissonClusterConnection" -> new RedissonPipeline(connection);
            default -> null;
        };
    }

    /** The calls of one send, on their way through one borrowed connection. */
    private final class Send implements Runnable {
        private final List<Call> calls;
        private final WriteOrder.Turn turn;
        private final boolean[] finished;

        Send(List<Call> calls) {
            this.calls = calls;
            this.turn = order.enter(calls);
            this.finished = new boolean[calls.size()];
        }

        @Override
        public void run() {
            try {
                turn.await();
                try (RedisConnection connection = factory.getConnection()) {
                    DriverPipeline pipeline = pipelineOf(connection);
                    if (pipeline != null && open) {
                        runTogether(pipeline);
                    }
                    for (int index = 0; index < calls.size() && open; index++) {
                        if (!finished[index]) {
                            runAlone(connection, index);
                        }
                    }
                }
            } catch (Throwable e) {
                open = false;
                failTheRest(Objects.requireNonNullElse(DriverErrors.refusal(e), DriverErrors.unanswered(e)));
                return;
            }
            if (!open) {
                failTheRest(RedisFailure.unsent("the connection was closed"));
            }
        }

        private void runTogether(DriverPipeline pipeline) {
            List<Request> requests = new ArrayList<>(calls.size());
            int[] indexes = new int[calls.size()];
            for (int index = 0; index < calls.size(); index++) {
                Request request = calls.get(index).request();
                if (pipeline.takes(request)) {
                    indexes[requests.size()] = index;
                    requests.add(request);
                }
            }
            if (!requests.isEmpty()) {
                pipeline.exchange(requests, (taken, reply, refusal) -> finish(indexes[taken], reply, refusal));
            }
        }

        private void runAlone(RedisConnection connection, int index) {
            Object reply;
            try {
                reply = commands.execute(connection, calls.get(index).request());
            } catch (RuntimeException e) {
                RedisFailure refusal = DriverErrors.refusal(e);
                if (refusal == null) {
                    throw e;
                }
                finish(index, null, refusal);
                return;
            }
            finish(index, reply, null);
        }

        void failTheRest(RedisFailure failure) {
            for (int index = 0; index < calls.size(); index++) {
                if (!finished[index]) {
                    finish(index, null, failure);
                }
            }
        }

        private void finish(int index, @Nullable Object reply, @Nullable RedisFailure failure) {
            Object normalized = SpringCommands.normalized(reply);
            finished[index] = true;
            turn.finish(index);
            calls.get(index).done().accept(normalized, failure);
        }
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
