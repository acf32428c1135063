package io.github.cacheclient.internal.redis.driver;

import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The threads that our Lettuce connections run on. Netty never restarts one that an error has ended. */
@SuppressWarnings("FutureReturnValueIgnored") // Only awaitEnd waits for the threads.
final class LettuceThreads {
    private static final ThreadFactoryProvider NAMES = pool -> new DefaultThreadFactory("cache-client-" + pool, true);

    final ClientResources resources;
    private final Set<EventExecutorGroup> groups = ConcurrentHashMap.newKeySet();
    private final EventLoops loops = new EventLoops();

    /** Names are resolved as in the application's own resources, if it has any. */
    LettuceThreads(@Nullable ClientResources applications) {
        ClientResources.Builder own = ClientResources.builder()
                .eventLoopGroupProvider(loops)
                .computationThreadPoolSize(2)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .threadFactoryProvider(NAMES);
        if (applications != null) {
            own.socketAddressResolver(applications.socketAddressResolver())
                    .addressResolverGroup(applications.addressResolverGroup())
                    .nettyCustomizer(applications.nettyCustomizer());
        }
        resources = own.build();
        groups.add(resources.eventExecutorGroup());
    }

    /** Whether each thread runs a task in time, which one that is dead or stuck does not. */
    boolean respondWithin(Duration timeout) {
        for (EventExecutorGroup group : groups) {
            for (EventExecutor thread : group) {
                if (thread.isShuttingDown() || !thread.submit(() -> {}).awaitUninterruptibly(timeout.toMillis())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Ends the threads; Lettuce would wait for the shutdown of each client that has used them. */
    void end() {
        synchronized (loops) {
            loops.shutdown(0, 1, TimeUnit.SECONDS);
        }
        groups.forEach(group -> group.shutdownGracefully(0, 1, TimeUnit.SECONDS));
        resources.shutdown(0, 1, TimeUnit.SECONDS);
    }

    void awaitEnd() {
        groups.forEach(group -> group.terminationFuture().awaitUninterruptibly(2, TimeUnit.SECONDS));
    }

    private final class EventLoops extends DefaultEventLoopGroupProvider {
        EventLoops() {
            super(2, NAMES);
        }

        @Override
        public synchronized <T extends EventLoopGroup> T allocate(Class<T> type) {
            T group = super.allocate(type);
            if (groups.add(group)) {
                // A caller whose stack overflows can mark a loop as woken without waking it, so none sleeps for long.
                group.forEach(loop -> loop.scheduleWithFixedDelay(() -> {}, 0, 100, TimeUnit.MILLISECONDS));
            }
            return group;
        }
    }
}
