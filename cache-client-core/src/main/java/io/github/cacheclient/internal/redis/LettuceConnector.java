package io.github.cacheclient.internal.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ReflectionUtils;

/**
 * Opens connections with the application's TLS, credentials and name resolution, but our own threads and timeouts, and
 * no reconnection: Lettuce would send a command again after it, and a repeated write can undo a newer eviction.
 */
final class LettuceConnector {
    private final ClientResources resources;
    private final LettuceClientConfiguration configuration;
    private final Map<Address, LettuceConnectionFactory> factories = new ConcurrentHashMap<>();

    LettuceConnector(LettuceClientConfiguration users, Duration timeout) {
        ClientResources.Builder own = ClientResources.builder()
                .ioThreadPoolSize(2)
                .computationThreadPoolSize(2)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .threadFactoryProvider(pool -> new DefaultThreadFactory("cache-client-" + pool, true));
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
                "getCommandTimeout", timeout,
                "getShutdownQuietPeriod", Duration.ZERO,
                "getShutdownTimeout", Duration.ofMillis(100));
        // A proxy, so that settings which later versions of the interface add reach our connections too.
        this.configuration = (LettuceClientConfiguration) Proxy.newProxyInstance(
                LettuceClientConfiguration.class.getClassLoader(),
                new Class<?>[] {LettuceClientConfiguration.class},
                (proxy, method, args) -> overrides.containsKey(method.getName())
                        ? overrides.get(method.getName())
                        : ReflectionUtils.invokeMethod(method, users, args));
    }

    Link connect(Address address, Supplier<RedisConfiguration> server) {
        LettuceConnectionFactory factory = factories.computeIfAbsent(address, unused -> {
            LettuceConnectionFactory created = new LettuceConnectionFactory(server.get(), configuration);
            created.afterPropertiesSet();
            return created;
        });
        RedisClient client = (RedisClient) Objects.requireNonNull(factory.getNativeClient());
        return new LettuceLink(client.connect(ByteArrayCodec.INSTANCE));
    }

    void forget(Address address) {
        LettuceConnectionFactory factory = factories.remove(address);
        if (factory != null) {
            factory.destroy();
        }
    }

    void close() {
        factories.keySet().forEach(this::forget);
        resources.shutdown(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }
}
