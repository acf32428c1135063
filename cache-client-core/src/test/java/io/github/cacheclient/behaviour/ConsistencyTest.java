package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.RegionExtension;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConsistencyTest extends OnRedis {
    static Stream<Arguments> strategiesAndInvalidations() {
        return Stream.of(Strategy.values())
                .flatMap(strategy -> Stream.of(Invalidation.values()).map(way -> Arguments.of(strategy, way)));
    }

    @ParameterizedTest
    @MethodSource("strategiesAndInvalidations")
    void anInvalidationVoidsALoadInFlight(Strategy strategy, Invalidation way) {
        DefaultCacheClient client = client(DEFAULTS.withStrategy(strategy));
        Call<Shop> slow = startHeldLoad(client, gate);
        way.after(db, client());
        gate.open();

        assertThat(slow.result().getName()).isEqualTo("old");
        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
        assertThat(count(Count.FENCED_WRITES, client)).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aReaderAfterADeleteJoinsTheNewLoadAndNotTheOld(Strategy strategy) {
        DefaultCacheClient client = client(DEFAULTS.withStrategy(strategy));
        Call<Shop> before = startHeldLoad(client, gate);
        Invalidation.BARE_DEL.after(db, client);
        Gate later = new Gate();
        Call<Shop> after = startHeldLoad(client, later);
        Call<Shop> joined = startWaiter(client, OnRedis::never);
        gate.open();
        assertThat(before.result().getName()).isEqualTo("old");
        later.open();

        assertThat(Call.results(List.of(after, joined))).containsOnly(new Shop(1, "new"));
    }

    @Test
    void aDeleteVoidsALoadUnderABorrowedLease() {
        DefaultCacheClient client = client(DEFAULTS.withStrategy(Strategy.PASS_THROUGH));
        redis.call("SET", KEY, FOREIGN_LEASE);
        Call<Shop> slow = startHeldLoad(client, gate);
        Invalidation.BARE_DEL.after(db, client);
        gate.open();

        assertThat(slow.result().getName()).isEqualTo("old");
        assertThat(stored(KEY)).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void anInvalidationVoidsARebuildInFlight(Invalidation way) {
        Tasks rebuilds = new Tasks();
        DefaultCacheClient client = client(LOGICAL, builder -> builder.rebuildExecutor(rebuilds));
        storeExpired(1);
        assertThat(shops(client).get(1L, db.heldAt(gate)).getName()).isEqualTo("stale");
        Call<Integer> rebuild = start(rebuilds::runAll);
        gate.awaitArrivals(1);
        way.after(db, client);
        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
        gate.open();

        assertThat(rebuild.result()).isOne();
        assertThat(shops(client).get(1L, OnRedis::never).getName()).isEqualTo("new");
    }

    @Test
    void anEvictedValueIsNeverTheStaleFallback() {
        DefaultCacheClient client = client(LOGICAL, builder -> builder.rebuildExecutor(new Tasks()));
        RuntimeException failure = new IllegalStateException("the database is down");
        gate.open();
        storeExpired(1);
        assertThat(shops(client).get(1L, id -> gate.passAndThrow(failure)).getName())
                .isEqualTo("stale");
        client.evict(SHOP, 1L);

        assertThatThrownBy(() -> shops(client).get(1L, id -> gate.passAndThrow(failure)))
                .isSameAs(failure);
    }

    @Test
    void aLeaseThatRedisDidNotAcknowledgeStoresNothing() {
        LockHelper unacknowledged = new LockHelper() {
            @Override
            public CompletionStage<Boolean> tryLock(Lock lock) {
                return lock.setIfAbsent()
                        .thenCompose(taken -> CompletableFuture.failedFuture(new IOException("reply lost")));
            }

            @Override
            public CompletionStage<Boolean> unlock(Lock lock) {
                return new CompletableFuture<>();
            }
        };

        assertThat(shops(client(DEFAULTS, builder -> builder.lockHelper(unacknowledged)))
                        .get(1L, db::load))
                .isEqualTo(new Shop(1, "old"));
        assertThat(stored(KEY)).startsWith("!lease:");
    }

    @Test
    void anUnsharedLoadBlocksNobodyAndItsWriteBackIsFenced() {
        DefaultCacheClient client = client();
        RegionExtension<Shop> unshared =
                client.extension().<Shop>region("shop", SHOP, Shop.class).unshared();
        Call<Shop> overtaken = start(() -> unshared.get(1L, id -> gate.passWith(new Shop(1, "old"))));
        Call<Shop> undisturbed = start(() -> unshared.get(2L, id -> gate.passWith(new Shop(2, "old"))));
        gate.awaitArrivals(2);

        db.rename(1, "new");
        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
        gate.open();

        assertThat(overtaken.result()).isEqualTo(new Shop(1, "old"));
        assertThat(undisturbed.result()).isEqualTo(new Shop(2, "old"));
        assertThat(stored(KEY)).isEqualTo(json(1, "new"));
        assertThat(stored(SHOP + 2)).isEqualTo(json(2, "old"));
    }
}
