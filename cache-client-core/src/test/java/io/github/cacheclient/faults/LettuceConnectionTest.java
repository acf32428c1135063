package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.faults.Channels.Fault;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.driver.Connection;
import io.github.cacheclient.internal.redis.driver.Connection.Call;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import io.netty.channel.Channel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.serializer.RedisSerializer;

/** One connection by itself, with no heartbeat above it to make up for its faults. */
class LettuceConnectionTest extends FaultTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final String FAILED = "failed";

    private final RedisServer redis = own(RedisServer.start());
    private final Channels channels = own(new Channels());

    @ParameterizedTest
    @EnumSource
    void givesNoCallTheReplyOfAnotherAfterAnError(Fault fault) {
        Connection connection = connect(redis.port());
        Map<String, String> outcomes = new ConcurrentHashMap<>();
        channels.arm(fault);

        connection.send(List.of(echo("a", outcomes), echo("b", outcomes), echo("c", outcomes)));
        eventually().until(() -> outcomes.containsKey("a") || outcomes.containsKey("b"));
        connection.send(List.of(echo("d", outcomes)));

        eventually().until(() -> outcomes.containsKey("d") || outcomes.containsValue("d"));
        assertThat(outcomes).allSatisfy((sent, outcome) -> assertThat(outcome).isIn(sent, FAILED));
        assertThat(connection.isOpen()).isFalse();
    }

    @Test
    void endsAtAnErrorWhileNoCommandWaits() {
        Connection connection = connect(redis.port());

        onlyChannel().pipeline().fireExceptionCaught(new OutOfMemoryError("caused by the test"));

        eventually().until(() -> !connection.isOpen());
    }

    @Test
    void endsWhenLettucesOwnHandlerThrows() {
        Connection connection = connect(redis.port());

        onlyChannel().pipeline().fireChannelRead("what Lettuce cannot cast to bytes");

        eventually().until(() -> !connection.isOpen());
    }

    @Test
    void endsWhenACallbackThrows() {
        Connection connection = connect(redis.port());

        connection.send(List.of(new Call(Request.of("PING"), false, (reply, failure) -> {
            throw new IllegalStateException("caused by the test");
        })));

        eventually().until(() -> !connection.isOpen());
    }

    @Test
    void endsWhenAnInvalidationCannotBeApplied() {
        Connection connection = connect(redis.port());
        connection.onInvalidation(keys -> {
            throw new IllegalStateException("caused by the test");
        });
        connection.call(Request.of("CLIENT", "TRACKING", "ON", "BCAST"), TIMEOUT);

        redis.call("SET", "key", "value");

        eventually().until(() -> !connection.isOpen());
    }

    @Test
    void replacesAnIoThreadThatHasEnded() {
        App app = app(channels.factory(redis.port()), IMPATIENT);
        app.cache(1, "row");

        // There are two threads, and a new connection may be lucky once.
        for (int id = 2; id <= 3; id++) {
            channels.endIoThreads();
            eventually()
                    .until(() ->
                            channels.open.stream().noneMatch(c -> c.eventLoop().isShuttingDown()));

            app.cache(id, "row");
        }
    }

    @Test
    void replacesIoThreadsThatAreStuck() {
        App app = app(channels.factory(redis.port()), IMPATIENT);
        app.cache(1, "row");
        Semaphore stuck = new Semaphore(0);
        own(() -> stuck.release(2));

        onlyChannel().eventLoop().parent().forEach(thread -> thread.execute(stuck::acquireUninterruptibly));

        app.cache(2, "row");
    }

    @Test
    void reportsProgressWhileALargeReplyArrives() {
        redis.call("SETRANGE", "large", 8 << 20, "x");
        Connection connection = connect(redis.port());

        assertThat(progressUntilReply(connection, Request.of("GET", "large")).join())
                .isGreaterThan(2);
    }

    @Test
    void reportsProgressWhileALargeRequestLeaves() {
        Connection connection = connect(redis.port());
        redis.freeze();

        CompletableFuture<Integer> progress =
                progressUntilReply(connection, Request.of("SET", "large", new byte[32 << 20]));
        awaitIoThread();
        redis.thaw();

        assertThat(progress.join()).isGreaterThan(2);
        assertThat(redis.call("STRLEN", "large")).isEqualTo(32L << 20);
    }

    @Test
    void takesNoBytesThatOnlyFillTheSocketForProgress() {
        Connection connection = connect(redis.port());
        redis.freeze();

        CompletableFuture<Integer> progress =
                progressUntilReply(connection, Request.of("SET", "large", new byte[70 << 10]));
        awaitIoThread();
        redis.thaw();

        assertThat(progress.join()).isZero();
    }

    @Test
    void takesNoPushForProgress() throws Exception {
        FaultProxy network = own(FaultProxy.to(redis));
        Connection connection = connect(network.port());
        CountDownLatch pushed = new CountDownLatch(1);
        connection.onInvalidation(keys -> pushed.countDown());
        connection.call(Request.of("CLIENT", "TRACKING", "ON", "BCAST"), TIMEOUT);
        awaitIoThread();
        var held = network.holdRequest("PING");
        CompletableFuture<Integer> progress = progressUntilReply(connection, Request.of("PING"));
        held.awaitSprung();

        redis.call("SET", "key", "value");
        pushed.await();
        held.release();

        assertThat(progress.join()).isZero();
    }

    @Test
    void sendsAScriptsSourceOnceForAllTheCallsThatFindItMissing() {
        Connection connection = connect(redis.port());
        AtomicInteger answered = new AtomicInteger();
        List<Call> calls = IntStream.range(0, 10_000)
                .mapToObj(i -> new Call(Request.of(Script.DELETE_IF, "key" + i, "token"), false, (reply, failure) -> {
                    if (failure == null) {
                        answered.incrementAndGet();
                    }
                }))
                .toList();

        connection.send(calls);

        eventually().until(() -> answered.get() == calls.size());
        assertThat(redis.calls("eval")).isEqualTo(1);
    }

    private Connection connect(int port) {
        var driver = io.github.cacheclient.internal.redis.driver.Driver.of(
                channels.factory(port), false, new Keys(RedisSerializer.string()), TIMEOUT);
        own(driver::close);
        Connection connection = driver.connect(driver.masters(false).get(0));
        // Some versions of Lettuce are still introducing themselves when the connection is handed over.
        connection.call(Request.of("PING"), TIMEOUT);
        awaitIoThread();
        return connection;
    }

    private Channel onlyChannel() {
        return channels.open.iterator().next();
    }

    private void awaitIoThread() {
        onlyChannel().eventLoop().submit(() -> {}).syncUninterruptibly();
    }

    private static Call echo(String text, Map<String, String> outcomes) {
        return new Call(
                Request.of("ECHO", text),
                false,
                (reply, failure) -> outcomes.put(text, failure == null ? Replies.text(reply) : FAILED));
    }

    private static CompletableFuture<Integer> progressUntilReply(Connection connection, Request request) {
        AtomicInteger reports = new AtomicInteger();
        CompletableFuture<Integer> atReply = new CompletableFuture<>();
        connection.onProgress(reports::incrementAndGet);
        connection.send(List.of(new Call(request, false, (reply, failure) -> {
            if (failure == null) {
                atReply.complete(reports.get());
            } else {
                atReply.completeExceptionally(failure);
            }
        })));
        return atReply;
    }
}
