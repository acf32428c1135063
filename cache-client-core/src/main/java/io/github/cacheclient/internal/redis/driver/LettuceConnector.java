package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Opens connections with the application's TLS, credentials and name resolution, but our own threads and timeouts, and
 * no reconnection: Lettuce would send a command again after it, and a repeated write can undo a newer eviction.
 */
final class LettuceConnector {
    private static final Duration CREDENTIALS_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration NAME_LOOKUP_TIMEOUT = Duration.ofSeconds(5);

    private final LettuceClientConfiguration users;
    private final ClientOptions options;
    private final Duration timeout;
    private final ExecutorService helpers = Threads.pool("connect", 64);
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private @Nullable LettuceThreads threads;
    private boolean closed;

    LettuceConnector(LettuceClientConfiguration users, Duration timeout) {
        this.users = users;
        this.timeout = timeout;
        ClientOptions theirs = users.getClientOptions().orElseGet(ClientOptions::create);
        this.options = theirs.mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .requestQueueSize(Integer.MAX_VALUE) // The pipeline bounds what is in flight.
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(theirs.getSocketOptions()
                        .mutate()
                        .connectTimeout(timeout)
                        .build())
                .build();
    }

    Connection connect(RedisConfiguration server, LettuceCredentials credentials) {
        LettuceClientConfiguration settings =
                within(CREDENTIALS_TIMEOUT, "the credentials provider", () -> credentials.fetchInto(users));
        ClientResources shared = workingThreads().resources;
        Attempt attempt = new Attempt(shared.nettyCustomizer());
        ClientResources resources = Overrides.of(ClientResources.class, shared, Map.of("nettyCustomizer", attempt));
        LettuceClientConfiguration ours = Overrides.of(
                LettuceClientConfiguration.class,
                settings,
                Map.of(
                        "getClientOptions", Optional.of(options),
                        "getClientResources", Optional.of(resources),
                        "getReadFrom", Optional.empty(),
                        "getCommandTimeout", timeout));
        try {
            // Lettuce's own timeouts, for the socket and then the handshake, run on threads that may die meanwhile.
            Duration limit = NAME_LOOKUP_TIMEOUT.plus(timeout.multipliedBy(2));
            Connection connection = attempt.succeed(within(limit, "the driver", () -> open(server, ours)));
            open.add(connection);
            return connection;
        } catch (Throwable failure) {
            attempt.abandon();
            throw failure;
        }
    }

    /** The factory only turns settings into a client. All that it holds belongs to the connection or to our threads. */
    private static StatefulRedisConnection<byte[], byte[]> open(
            RedisConfiguration server, LettuceClientConfiguration settings) {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(server, settings);
        factory.afterPropertiesSet();
        return ((RedisClient) Objects.requireNonNull(factory.getNativeClient())).connect(ByteArrayCodec.INSTANCE);
    }

    private <T> T within(Duration limit, String who, Callable<T> blocking) {
        Future<T> result = helpers.submit(blocking);
        try {
            return result.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RedisFailure.of(e);
        } catch (ExecutionException e) {
            throw RedisFailure.of(e);
        } catch (TimeoutException e) {
            throw RedisFailure.unanswered(who + " gave no answer within " + limit.toMillis() + " ms");
        } finally {
            result.cancel(true);
        }
    }

    /** Returns the threads, which are all replaced if one has failed. Their connections then close, and are replaced. */
    private LettuceThreads workingThreads() {
        LettuceThreads current = threadsOtherThan(null);
        return current.respondWithin(timeout) ? current : threadsOtherThan(current);
    }

    private synchronized LettuceThreads threadsOtherThan(@Nullable LettuceThreads failed) {
        if (closed) {
            throw RedisFailure.unsent("the driver has been closed");
        }
        if (failed != null && threads == failed) {
            open.forEach(Connection::close);
            threads = null;
            failed.end();
        }
        if (threads == null) {
            threads = new LettuceThreads(users.getClientResources().orElse(null));
        }
        return threads;
    }

    synchronized void close() {
        closed = true;
        helpers.shutdownNow();
        open.forEach(Connection::close);
        if (threads != null) {
            threads.end();
            threads.awaitEnd();
        }
    }

    /** One try at connecting. It guards its channel from the start, since an error can shift the handshake's replies. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for an abandoned channel to close.
    private final class Attempt implements NettyCustomizer {
        private final NettyCustomizer applications;
        private volatile @Nullable LettuceGuard guard;
        private volatile boolean abandoned;

        Attempt(NettyCustomizer applications) {
            this.applications = applications;
        }

        @Override
        public void afterBootstrapInitialized(Bootstrap bootstrap) {
            applications.afterBootstrapInitialized(bootstrap);
        }

        @Override
        public void afterChannelInitialized(Channel channel) {
            applications.afterChannelInitialized(channel);
            guard = new LettuceGuard(channel);
            if (abandoned) {
                channel.close();
            }
        }

        Connection succeed(StatefulRedisConnection<byte[], byte[]> connection) {
            return new LettuceConnection(connection, Objects.requireNonNull(guard), open::remove);
        }

        void abandon() {
            abandoned = true;
            LettuceGuard started = guard;
            if (started != null) {
                started.end(null);
            }
        }
    }
}
