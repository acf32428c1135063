package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StampedeTest extends OnRedis {
    private DefaultCacheClient[] fourClients(UnaryOperator<CacheClientBuilder> more) {
        return Stream.generate(() -> client(DEFAULTS, more)).limit(4).toArray(DefaultCacheClient[]::new);
    }

    @ParameterizedTest
    @EnumSource(names = {"MUTEX", "LOGICAL_EXPIRE"})
    void fourClientsOfFiftyThreadsLoadAColdKeyOnce(Strategy strategy) {
        DefaultCacheClient[] clients = fourClients(builder -> builder);
        List<Call<Shop>> calls = startEach(200, i -> query(clients[i % 4], strategy, 1, Shop.class, db.heldAt(gate)));
        until(() -> count(Count.WAITS, clients) + gate.arrivals() >= 200);
        gate.open();

        assertThat(Call.results(calls)).containsOnly(new Shop(1, "old"));
        assertThat(db.loads()).isOne();
    }

    @Test
    void aLoadThatOutlastsItsLeaseIsStillTheOnlyOne() {
        DefaultCacheClient[] clients = fourClients(builder -> builder.lease(Duration.ofSeconds(2)));
        Call<Shop> first = startHeldLoad(clients[0], gate);
        long leaseWouldEnd = System.nanoTime() + SECONDS.toNanos(2);
        List<Call<Shop>> calls = startEach(
                200,
                i -> query(
                        clients[i % 4], i < 100 ? Strategy.MUTEX : Strategy.LOGICAL_EXPIRE, 1, Shop.class, db::load));
        until(() ->
                count(Count.WAITS, clients) >= 200 && System.nanoTime() - leaseWouldEnd > MILLISECONDS.toNanos(200));
        gate.open();

        assertThat(Call.results(calls)).containsOnly(first.result());
        assertThat(db.loads()).isOne();
    }

    @Test
    void aDeadLoaderIsReplacedWithinOneLease() {
        DefaultCacheClient dying = client(DEFAULTS, builder -> builder.lease(Duration.ofMillis(300)));
        DefaultCacheClient survivor = client();
        startHeldLoad(dying, gate);
        dying.close();

        assertThat(pttl(KEY)).isLessThanOrEqualTo(300).isNotEqualTo(-1);
        assertThat(shops(survivor).get(1L, db::load)).isEqualTo(new Shop(1, "old"));
        assertThat(stored(KEY)).isEqualTo(json(1, "old"));
    }

    @Test
    void waitersInOneInstanceShareOneWatcher() {
        DefaultCacheClient client = client();
        redis.call("SET", KEY, FOREIGN_LEASE);
        long start = System.nanoTime();
        List<Call<Shop>> calls = startEach(50, i -> shops(client).get(1L, OnRedis::never));
        until(() -> count(Count.WAITS, client) == 50 && redis.calls("get") >= 90);

        // Each caller reads once, and one watcher pauses for a millisecond at least, however fast the machine.
        assertThat(redis.calls("get") + redis.calls("mget"))
                .isLessThanOrEqualTo(50 + NANOSECONDS.toMillis(System.nanoTime() - start));
        redis.call("SET", KEY, json(1, "theirs"));
        assertThat(Call.results(calls)).containsOnly(new Shop(1, "theirs"));
    }

    @Test
    void passThroughCallersInOneInstanceShareALoad() {
        DefaultCacheClient client = client(DEFAULTS.withStrategy(Strategy.PASS_THROUGH));
        Call<Shop> first = startHeldLoad(client, gate);
        Call<Shop> second = startWaiter(client, OnRedis::never);
        gate.open();

        assertThat(second.result()).isEqualTo(first.result());
    }

    @Test
    void passThroughBorrowsAnotherInstancesLeaseWithoutWaiting() {
        redis.call("SET", KEY, FOREIGN_LEASE);

        assertThat(client().queryWithPassThrough(SHOP, 1L, Shop.class, db::load))
                .isEqualTo(new Shop(1, "old"));
        assertThat(stored(KEY)).isEqualTo(json(1, "old"));
    }

    @Test
    void aBorrowedLeaseIsNeitherRenewedNorReleased() {
        DefaultCacheClient client =
                client(DEFAULTS.withStrategy(Strategy.PASS_THROUGH), builder -> builder.lease(Duration.ofMillis(400)));
        redis.call("SET", KEY, FOREIGN_LEASE);
        RuntimeException failure = new IllegalStateException("the database is down");
        Call<Shop> borrower = start(() -> shops(client).get(1L, id -> gate.passAndThrow(failure)));
        gate.awaitArrivals(1);
        start(() -> shops(client).get(2L, db.heldAt(gate)));
        until(() -> redis.calls("pexpire") >= 3);
        gate.open();

        assertThat(borrower.failure()).isSameAs(failure);
        assertThat(stored(KEY)).isEqualTo(FOREIGN_LEASE);
        assertThat(pttl(KEY)).isEqualTo(-1);
    }
}
