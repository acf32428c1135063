package io.github.cacheclient.faults;

import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** The Netty channels that are opened with a factory's settings, and errors to cause on their I/O threads. */
@SuppressWarnings("FutureReturnValueIgnored") // The tests watch what follows.
final class Channels implements NettyCustomizer, AutoCloseable {
    enum Fault {
        EXCEPTION_BEFORE_A_REPLY,
        ERROR_THAT_LOSES_A_REPLY,
        /** As when Lettuce runs out of memory while it notes a command, and Netty only logs that. */
        COMMAND_FORGOTTEN_IN_SILENCE,
        /** The heap is so full that the channel cannot even be closed. */
        EXCEPTION_AND_NO_CLOSING,
        ERROR_WHILE_WRITING
    }

    final Set<Channel> open = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Fault> armed = new AtomicReference<>();
    private final ClientResources resources =
            ClientResources.builder().nettyCustomizer(this).build();

    RedisConnectionFactory factory(int port) {
        return Driver.lettuce(FaultTest.at(port), Driver.lettuceSettings().clientResources(resources));
    }

    /** Causes the fault once, on the next channel that reads or writes. */
    void arm(Fault fault) {
        armed.set(fault);
    }

    boolean hasSprung() {
        return armed.get() == null;
    }

    void endIoThreads() {
        open.forEach(channel -> channel.eventLoop().shutdownGracefully(0, 0, TimeUnit.SECONDS));
    }

    @Override
    public void afterChannelInitialized(Channel channel) {
        open.add(channel);
        channel.closeFuture().addListener(closed -> open.remove(channel));
        channel.pipeline().addFirst(new Saboteur());
    }

    @Override
    public void close() {
        resources.shutdown(0, 1, TimeUnit.SECONDS);
    }

    private boolean springs(Fault fault) {
        return armed.compareAndSet(fault, null);
    }

    private static Error noMemory() {
        return new OutOfMemoryError("caused by the test");
    }

    private final class Saboteur extends ChannelDuplexHandler {
        private boolean closable = true;

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            if (springs(Fault.EXCEPTION_BEFORE_A_REPLY)) {
                context.fireExceptionCaught(noMemory());
            } else if (springs(Fault.EXCEPTION_AND_NO_CLOSING)) {
                closable = false;
                context.fireExceptionCaught(noMemory());
            } else if (springs(Fault.COMMAND_FORGOTTEN_IN_SILENCE)) {
                context.pipeline().get(CommandHandler.class).getStack().poll();
            } else if (springs(Fault.ERROR_THAT_LOSES_A_REPLY)) {
                ((ByteBuf) bytes).release();
                throw noMemory();
            }
            context.fireChannelRead(bytes);
            closable = true;
        }

        @Override
        public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
            if (springs(Fault.ERROR_WHILE_WRITING)) {
                ((ByteBuf) bytes).release();
                throw noMemory();
            }
            context.write(bytes, promise);
        }

        @Override
        public void close(ChannelHandlerContext context, ChannelPromise promise) {
            if (!closable) {
                throw noMemory();
            }
            context.close(promise);
        }
    }
}
