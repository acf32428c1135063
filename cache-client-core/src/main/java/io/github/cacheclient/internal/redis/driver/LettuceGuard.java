package io.github.cacheclient.internal.redis.driver;

import io.lettuce.core.protocol.CommandHandler;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandler;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a channel at its first error. Lettuce would fail its oldest command and carry on, which gives every later reply
 * to the wrong command.
 *
 * <p>The verdict is a field that is written before anything else is tried, so it holds even if closing or logging then
 * fails for want of memory.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a broken channel to close.
final class LettuceGuard {
    private static final Logger log = LoggerFactory.getLogger(LettuceGuard.class);

    final Channel channel;
    private volatile boolean ended;

    /** Watches a channel that has all its other handlers. */
    LettuceGuard(Channel channel) {
        this.channel = channel;
        ChannelPipeline pipeline = channel.pipeline();
        ChannelHandlerContext lettuce = pipeline.context(CommandHandler.class);
        pipeline.addBefore(lettuce.name(), null, new BeforeLettuce(lettuce));
        pipeline.addLast(new AfterLettuce());
    }

    /** Whether the replies that are still to come can be trusted. */
    boolean isIntact() {
        return !ended;
    }

    boolean isOpen() {
        return !ended && channel.isActive() && !channel.eventLoop().isShuttingDown();
    }

    /** Ends the channel, because of {@code error} if there is one. It may be called again, and from any thread. */
    void end(@Nullable Throwable error) {
        boolean first = !ended;
        ended = true;
        if (channel.eventLoop().isShutdown()) {
            // An event loop that dies leaves its sockets open.
            channel.unsafe().closeForcibly();
        } else {
            channel.close();
        }
        if (first && error != null && !(error instanceof IOException)) {
            log.warn("The connection to Redis at {} is being replaced after an error.", channel.remoteAddress(), error);
        }
    }

    private final class BeforeLettuce extends ChannelInboundHandlerAdapter {
        private final ChannelHandlerContext lettuce;

        BeforeLettuce(ChannelHandlerContext lettuce) {
            this.lettuce = lettuce;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            try {
                // Netty would report what Lettuce's handler throws only to that handler, so it is called directly.
                ((ChannelInboundHandler) lettuce.handler()).channelRead(lettuce, bytes);
            } catch (Throwable error) {
                end(error);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
            try {
                end(error);
            } finally {
                // Lettuce then names the cause to whoever is waiting for the handshake.
                context.fireExceptionCaught(error);
            }
        }
    }

    /** Lettuce reports a push that it cannot decode to the handlers behind its own. */
    private final class AfterLettuce extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
            end(error);
        }
    }
}
