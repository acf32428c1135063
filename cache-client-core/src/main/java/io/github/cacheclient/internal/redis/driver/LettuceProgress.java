package io.github.cacheclient.internal.redis.driver;

import io.lettuce.core.protocol.CommandEncoder;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;

/**
 * Reports that bytes are moving, so that a large value on a slow network is not taken for a silent server. Only the
 * channel's I/O thread calls it, but for {@link #reportTo}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each write reports to a listener or to its promise.
final class LettuceProgress extends ChannelDuplexHandler {
    private static final int SLICE_BYTES = 64 << 10;

    private final ChannelFutureListener sliceWritten;
    private volatile Runnable listener = () -> {};
    private boolean flushing;
    private boolean pushed;

    LettuceProgress(LettuceGuard guard) {
        sliceWritten = write -> {
            if (!write.isSuccess()) {
                guard.end(write.cause());
            } else if (!flushing) {
                // The socket takes some bytes at once even from a frozen server. These had to wait for the other end.
                listener.run();
            }
        };
    }

    /** Joins a channel, where it sees the encoded commands but no TLS. */
    void join(Channel channel) {
        channel.pipeline()
                .addBefore(channel.pipeline().context(CommandEncoder.class).name(), null, this);
    }

    void reportTo(Runnable listener) {
        this.listener = listener;
    }

    /** Notes that the bytes being read hold a push, which does not show that our requests reach the server. */
    void notePush() {
        pushed = true;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        pushed = false;
        context.fireChannelRead(bytes);
        if (!pushed) {
            listener.run();
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf bytes) {
            while (bytes.readableBytes() > SLICE_BYTES) {
                context.write(bytes.readRetainedSlice(SLICE_BYTES)).addListener(sliceWritten);
            }
        }
        context.write(message, promise);
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        flushing = true;
        try {
            context.flush();
        } finally {
            flushing = false;
        }
    }
}
