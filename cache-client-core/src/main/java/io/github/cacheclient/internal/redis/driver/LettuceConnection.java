package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Lettuce connection of our own, written to with one flush for each send.
 *
 * <p>Redis's replies say nothing of their requests, so only their order tells whose they are. Commands are numbered as
 * they are encoded, and a reply is delivered only if its command is the next in that order and the channel has had no
 * error. That also catches an error that Netty or Lettuce swallowed after losing a command.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Replies travel through each call's callback.
final class LettuceConnection implements Connection {
    private static final ByteArrayCodec CODEC = ByteArrayCodec.INSTANCE;
    private static final Call ASKING = new Call(Request.of("ASKING"), false, (reply, failure) -> {});

    /** Behind a proxy, each shard must be sent a script. A call that is refused this often brings the source itself. */
    private static final int MAX_TRIES_BY_DIGEST = 4;

    private final StatefulRedisConnection<byte[], byte[]> connection;
    private final Channel channel;
    private final LettuceGuard guard;
    private final LettuceProgress progress;
    private final Consumer<Connection> onClose;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final RedisFailure closedFailure = RedisFailure.unanswered("the connection was closed");
    private volatile Consumer<List<?>> invalidations = keys -> {};

    // Only the I/O thread uses the fields from here on.
    private long encoded;
    private long answered;

    /** The last command that carried the source of each script. */
    private final Map<Script, NumberedCommand> sources = new HashMap<>();

    private List<NumberedCommand> retries = new ArrayList<>();

    LettuceConnection(
            StatefulRedisConnection<byte[], byte[]> connection, LettuceGuard guard, Consumer<Connection> onClose) {
        this.connection = connection;
        this.channel = guard.channel;
        this.guard = guard;
        this.onClose = onClose;
        this.progress = new LettuceProgress(guard);
        progress.join(channel);
        connection.addListener(this::receive);
    }

    @Override
    public void send(List<Call> calls) {
        List<NumberedCommand> commands = new ArrayList<>(calls.size());
        for (Call call : calls) {
            add(commands, call, 1, false);
        }
        onIoThread(commands, () -> write(commands));
    }

    private void add(List<NumberedCommand> commands, Call call, int tries, boolean withSource) {
        if (call.asking()) {
            commands.add(new NumberedCommand(ASKING, 1, false));
        }
        commands.add(new NumberedCommand(call, tries, withSource));
    }

    /** Always queues the task, even from the I/O thread itself, so that sends keep their order. */
    private void onIoThread(List<NumberedCommand> commands, Runnable task) {
        try {
            channel.eventLoop().execute(task);
        } catch (Throwable error) {
            abandon(commands, channel.eventLoop().isShuttingDown() ? null : error);
        }
    }

    /** Writes to the channel itself. Lettuce's dispatch adds only a lock, which an error could leave taken. */
    private void write(List<NumberedCommand> commands) {
        try {
            if (!guard.isOpen()) {
                abandon(commands, null);
                return;
            }
            channel.writeAndFlush(commands).addListener(write -> {
                if (!write.isSuccess()) {
                    abandon(commands, write.cause());
                }
            });
        } catch (Throwable error) {
            abandon(commands, error);
        }
    }

    private void abandon(List<NumberedCommand> commands, @Nullable Throwable error) {
        guard.end(error);
        RedisFailure failure = error == null ? closedFailure : RedisFailure.of(error);
        commands.forEach(command -> command.finish(null, failure));
    }

    /**
     * Sends a call again whose script Redis lacked. Thousands may be refused together, and one source serves all that
     * follow it.
     */
    private void retry(NumberedCommand refused, Script script) {
        NumberedCommand source = sources.get(script);
        boolean sourceIsAhead = source != null && !source.finished.get();
        boolean withSource = !sourceIsAhead || refused.tries >= MAX_TRIES_BY_DIGEST;
        List<NumberedCommand> batch = retries;
        boolean first = batch.isEmpty();
        add(batch, refused.call, refused.tries + 1, withSource);
        if (withSource) {
            sources.put(script, batch.get(batch.size() - 1));
        }
        if (first) {
            onIoThread(batch, () -> {
                retries = new ArrayList<>();
                write(batch);
            });
        }
    }

    private void receive(PushMessage push) {
        try {
            progress.notePush();
            if (push.getType().equals("invalidate")) {
                invalidations.accept(
                        Replies.list(push.getContent(CODEC::decodeKey).get(1)));
            }
        } catch (Throwable error) {
            // Lettuce would only log it, and the local tier would keep what it was told to drop.
            guard.end(error);
        }
    }

    @Override
    public int depth() {
        return 128;
    }

    @Override
    public boolean isOpen() {
        return guard.isOpen();
    }

    @Override
    public boolean onInvalidation(Consumer<List<?>> keys) {
        invalidations = keys;
        return true;
    }

    @Override
    public void onProgress(Runnable listener) {
        progress.reportTo(listener);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            onClose.accept(this);
            guard.end(null);
            connection.closeAsync();
        }
    }

    private static CommandArgs<byte[], byte[]> arguments(Request request, boolean withSource) {
        CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(CODEC);
        if (request.script != null) {
            arguments
                    .add(Request.bytes(withSource ? request.script.source : request.script.sha))
                    .add(request.script.keyCount);
        }
        for (byte[] argument : request.args) {
            arguments.add(argument);
        }
        return arguments;
    }

    private final class NumberedCommand extends Command<byte[], byte[], Object> {
        final Call call;
        final int tries;
        final AtomicBoolean finished = new AtomicBoolean();
        private final boolean withSource;

        /** Its place on the wire, counted from 1; 0 until it is encoded. */
        private long number;

        NumberedCommand(Call call, int tries, boolean withSource) {
            super(
                    withSource ? CommandType.EVAL : CommandType.valueOf(call.request().command),
                    new LettuceOutput(),
                    arguments(call.request(), withSource));
            this.call = call;
            this.tries = tries;
            this.withSource = withSource;
        }

        @Override
        public void encode(ByteBuf out) {
            number = ++encoded;
            super.encode(out);
        }

        @Override
        public void complete() {
            try {
                super.complete();
                if (number != ++answered && guard.isIntact()) {
                    guard.end(new IllegalStateException("The driver has lost a command, so replies are out of step"));
                }
                if (guard.isIntact()) {
                    deliver();
                } else {
                    finish(null, closedFailure);
                }
            } catch (Throwable error) {
                completeExceptionally(error);
            }
        }

        private void deliver() {
            if (!output.hasError()) {
                finish(output.get(), null);
                return;
            }
            RedisFailure refusal = RedisFailure.refusal(output.getError());
            Script script = call.request().script;
            if (script != null && !withSource && refusal.is("NOSCRIPT")) {
                retry(this, script);
            } else {
                finish(null, refusal);
            }
        }

        /** Redis's own errors come through {@link #complete}, so this is always a fault of the connection. */
        @Override
        public boolean completeExceptionally(Throwable error) {
            guard.end(error);
            finish(null, RedisFailure.of(error));
            return super.completeExceptionally(error);
        }

        @Override
        public void cancel() {
            guard.end(null);
            finish(null, closedFailure);
            super.cancel();
        }

        void finish(@Nullable Object reply, @Nullable RedisFailure failure) {
            if (finished.compareAndSet(false, true)) {
                call.done().accept(reply, failure);
            }
        }
    }
}
