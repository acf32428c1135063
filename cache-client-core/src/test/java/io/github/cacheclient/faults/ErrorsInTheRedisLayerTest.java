package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.fleet.Fleet;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.fleet.UsedPrefixes;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.redis.node.Tracking;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializer;

/** An error of the JVM, at any point, leaks no shared state and loses no eviction. */
class ErrorsInTheRedisLayerTest extends FaultTest {
    private final RedisServer server = own(RedisServer.start());
    private final Keys keys = new Keys(RedisSerializer.string());
    private final Key key = keys.of("shop:1");

    private Redis connect(Driver driver, Invalidations invalidations) {
        RedisConnectionFactory factory = driver.factory(at(server.port()));
        own((AutoCloseable) ((DisposableBean) factory)::destroy);
        Redis redis = new Redis(
                factory,
                false,
                keys,
                new Threads(true),
                Duration.ofSeconds(30),
                invalidations,
                new Fleet(keys, new Generations(() -> {}), new UsedPrefixes()));
        own((AutoCloseable) redis::close);
        return redis;
    }

    @ParameterizedTest
    @EnumSource
    void readsALargeValueAfterTheStackOverflowedAtEveryDepthOfASend(Driver driver) throws Exception {
        Redis redis = connect(driver, null);
        server.call("SET", "shop:1", "x".repeat(50_000));
        Request read = Request.get(key, 50_000);

        for (int overflow = 0; overflow < 6; overflow++) {
            eventually()
                    .ignoreException(RedisFailure.class)
                    .until(() -> Replies.text(redis.call(read)).length() == 50_000);
            FutureTask<Void> recursion = new FutureTask<>(() -> sendOnTheWayOut(redis, read), null);
            new Thread(null, recursion, "small-stack", 256 << 10).start();
            recursion.get();
        }

        eventually()
                .ignoreException(RedisFailure.class)
                .until(() -> Replies.text(redis.call(read)).length() == 50_000);
    }

    /** Fills the stack, then tries to send with one more frame of room each time, until a send has enough. */
    @SuppressWarnings({"InfiniteRecursion", "FutureReturnValueIgnored"})
    private static void sendOnTheWayOut(Redis redis, Request request) {
        try {
            sendOnTheWayOut(redis, request);
        } catch (StackOverflowError full) {
            redis.send(request);
        }
    }

    @Test
    void appliesAnEvictionThatAnErrorCutShort() {
        Redis redis = connect(Driver.LETTUCE, null);
        server.call("SET", "shop:1", "old");
        AtomicBoolean full = new AtomicBoolean(true);
        List<Request> requests = new AbstractList<>() {
            @Override
            public Request get(int index) {
                if (full.getAndSet(false)) {
                    throw new OutOfMemoryError("for the test");
                }
                return Request.of(Script.EVICT, key, key);
            }

            @Override
            public int size() {
                return 1;
            }
        };

        assertThatThrownBy(() -> redis.evict(new Eviction(key, requests, () -> null)))
                .isInstanceOf(OutOfMemoryError.class);

        eventually().until(() -> server.call("GET", "shop:1") == null);
    }

    @Test
    void endsTheTrackingThatLostAnInvalidation() {
        Redis redis = connect(Driver.LETTUCE, new Invalidations() {
            @Override
            public List<Key> prefixes() {
                return List.of(keys.of("shop:"));
            }

            @Override
            public void invalidate(Key changed) {
                throw new IllegalStateException("Lettuce would only log this");
            }

            @Override
            public void invalidateAll() {}
        });
        eventually().until(() -> redis.trackingProblem() == null);
        Tracking first = redis.trackingOf(key);

        server.call("SET", "shop:1", "new");

        eventually().until(() -> redis.trackingOf(key) != first && redis.trackingProblem() == null);
        assertThat(first.proven(System.nanoTime())).isFalse();
    }
}
