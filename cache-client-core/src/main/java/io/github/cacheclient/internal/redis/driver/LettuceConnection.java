package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.RedisCommand;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Lettuce connection of our own, written to with one flush for each send. */
@SuppressWarnings("FutureReturnValueIgnored") // Replies travel through each call's callback.
final class LettuceConnection implements Connection {
    private static final ByteArrayCodec CODEC = ByteArrayCodec.INSTANCE;
    private static final int PROGRESS_BYTES = 4 << 10;

    private final StatefulRedisConnection<byte[], byte[]> connection;
    private volatile Runnable progress = () -> {};

    LettuceConnection(StatefulRedisConnection<byte[], byte[]> connection) {
        this.connection = connection;
    }

    @Override
    public void send(List<Call> calls) {
        send(calls, false);
    }

    private void send(List<Call> calls, boolean withSource) {
        List<RedisCommand<byte[], byte[], ?>> commands = new ArrayList<>(calls.size());
        for (Call call : calls) {
            if (call.asking()) {
                commands.add(new Command<>(CommandType.ASKING, new Output()));
            }
            commands.add(command(call, withSource));
        }
        try {
            connection.dispatch(commands);
        } catch (RuntimeException e) {
            commands.forEach(command -> command.completeExceptionally(e));
        }
    }

    private RedisCommand<byte[], byte[], ?> command(Call call, boolean withSource) {
        Request request = call.request();
        CommandArgs<byte[], byte[]> args = new CommandArgs<>(CODEC);
        if (request.script != null) {
            args.add(Request.bytes(withSource ? request.script.source : request.script.sha))
                    .add(request.script.keyCount);
        }
        for (byte[] arg : request.args) {
            args.add(arg);
        }
        CommandType type = withSource ? CommandType.EVAL : CommandType.valueOf(request.command);
        AsyncCommand<byte[], byte[], Object> command = new AsyncCommand<>(new Command<>(type, new Output(), args));
        command.whenComplete((reply, thrown) -> {
            RedisFailure failure = thrown == null ? null : failure(thrown);
            if (failure != null && failure.is("NOSCRIPT") && !withSource) {
                send(List.of(call), true);
            } else {
                call.done().accept(reply, failure);
            }
        });
        return command;
    }

    private static RedisFailure failure(Throwable thrown) {
        return thrown instanceof RedisCommandExecutionException
                ? RedisFailure.refusal(String.valueOf(thrown.getMessage()))
                : RedisFailure.of(thrown);
    }

    @Override
    public int depth() {
        return 128;
    }

    @Override
    public boolean isOpen() {
        return connection.isOpen();
    }

    @Override
    public boolean onInvalidation(Consumer<List<?>> keys) {
        connection.addListener(push -> {
            if (push.getType().equals("invalidate")) {
                keys.accept(Replies.list(push.getContent(CODEC::decodeKey).get(1)));
            }
        });
        return true;
    }

    @Override
    public void onProgress(Runnable listener) {
        progress = listener;
    }

    @Override
    public void close() {
        connection.closeAsync();
    }

    /** Collects any reply in the shape that {@link Replies} describes. */
    private final class Output extends CommandOutput<byte[], byte[], Object> {
        private @Nullable List<@Nullable Object> elements;

        Output() {
            super(CODEC, null);
        }

        @Override
        public void set(@Nullable ByteBuffer bytes) {
            if (bytes != null && bytes.remaining() >= PROGRESS_BYTES) {
                progress.run();
            }
            add(bytes == null ? null : CODEC.decodeValue(bytes));
        }

        @Override
        public void set(long number) {
            add(number);
        }

        @Override
        public void multi(int count) {
            if (elements == null) {
                elements = new ArrayList<>(Math.max(count, 0));
                output = elements;
            }
        }

        private void add(@Nullable Object value) {
            if (elements == null) {
                output = value;
            } else {
                elements.add(value);
            }
        }
    }
}
