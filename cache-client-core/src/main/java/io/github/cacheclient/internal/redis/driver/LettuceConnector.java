package io.github.cacheclient.internal.redis.driver;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ReflectionUtils;

/**
 * Opens connections with the application's TLS, credentials and name resolution, but our own threads and timeouts, and
 * no reconnection: Lettuce would send a command again after it, and a repeated write can undo a newer eviction.
 */
final class LettuceConnector {
    private static final ThreadFactoryProvider THREADS = pool -> new DefaultThreadFactory("cache-client-" + pool, true);

    private final EventLoops loops = new EventLoops();
    private final ClientResources resources;
    private final LettuceClientConfiguration configuration;

    LettuceConnector(LettuceClientConfiguration users, Duration timeout) {
        ClientResources.Builder own = ClientResources.builder()
                .eventLoopGroupProvider(loops)
                .computationThreadPoolSize(2)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .threadFactoryProvider(THREADS);
        users.getClientResources()
                .ifPresent(theirs -> own.socketAddressResolver(theirs.socketAddressResolver())
                        .addressResolverGroup(theirs.addressResolverGroup())
                        .nettyCustomizer(theirs.nettyCustomizer()));
        this.resources = own.build();

        ClientOptions theirs = users.getClientOptions().orElseGet(ClientOptions::create);
        ClientOptions options = theirs.mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .requestQueueSize(Integer.MAX_VALUE) // The pipeline bounds what is in flight.
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(theirs.getSocketOptions()
                        .mutate()
                        .connectTimeout(timeout)
                        .build())
                .build();
        Map<String, Object> overrides = Map.of(
                "getClientOptions", Optional.of(options),
                "getClientResources", Optional.of(resources),
                "getReadFrom", Optional.empty(),
                "getCommandTimeout", timeout);
        // A proxy, so that settings which later versions of the interface add reach our connections too.
        this.configuration = (LettuceClientConfiguration) Proxy.newProxyInstance(
                LettuceClientConfiguration.class.getClassLoader(),
                new Class<?>[] {LettuceClientConfiguration.class},
                (proxy, method, args) -> overrides.containsKey(method.getName())
                        ? overrides.get(method.getName())
                        : ReflectionUtils.invokeMethod(method, users, args));
    }

    /** The factory only turns settings into a client. All that it holds belongs to the connection or to our resources. */
    Connection connect(RedisConfiguration server) {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(server, configuration);
        factory.afterPropertiesSet();
        RedisClient client = (RedisClient) Objects.requireNonNull(factory.getNativeClient());
        return new LettuceConnection(client.connect(ByteArrayCodec.INSTANCE));
    }

    void close() {
        loops.close();
        resources.shutdown(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }

    /** Ends its threads, and so every connection, when we close; Lettuce would wait for each client's shutdown. */
    private static final class EventLoops extends DefaultEventLoopGroupProvider {
        private final Set<EventLoopGroup> groups = ConcurrentHashMap.newKeySet();

        EventLoops() {
            super(2, LettuceConnector.THREADS);
        }

        @Override
        public synchronized <T extends EventLoopGroup> T allocate(Class<T> type) {
            T group = super.allocate(type);
            groups.add(group);
            return group;
        }

        @SuppressWarnings("FutureReturnValueIgnored") // Each group is awaited below.
        void close() {
            synchronized (this) {
                shutdown(0, 1, TimeUnit.SECONDS);
            }
            groups.forEach(
                    group -> group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2_000));
        }
    }
}
