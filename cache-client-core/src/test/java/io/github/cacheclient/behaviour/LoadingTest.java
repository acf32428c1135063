package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoadingTest extends OnRedis {
    private static final RegionSettings IMPATIENT = DEFAULTS.withLoadTimeout(Duration.ofMillis(300));

    @Test
    void aSlowKeyDelaysNeitherAnotherKeyNorItsIdUnderAnotherPrefix() {
        DefaultCacheClient client = client();
        Call<Shop> slow = startHeldLoad(client, gate);

        assertThat(shops(client).get(2L, db::load)).isEqualTo(new Shop(2, "old"));
        assertThat(client.queryWithMutex("cache:user:", 1L, String.class, id -> "Ann"))
                .isEqualTo("Ann");
        assertThat(slow.isDone()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aLoaderRunsOnItsCallersThread(Strategy strategy) {
        assertThat(query(
                        client(),
                        strategy,
                        1,
                        String.class,
                        id -> Thread.currentThread().getName()))
                .isEqualTo(Thread.currentThread().getName());
    }

    @Test
    void aFailedLoadFreesItsLeaseAndThrowsUnwrappedAtThoseWhoJoinedIt() {
        DefaultCacheClient client = client();
        RuntimeException failure = new java.util.concurrent.CompletionException(new IOException("refused"));
        Call<Shop> loading = start(() -> shops(client).get(1L, id -> gate.passAndThrow(failure)));
        gate.awaitArrivals(1);
        Call<Shop> joined = startWaiter(client, OnRedis::never);
        gate.open();

        assertThat(loading.failure()).isSameAs(failure);
        assertThat(joined.failure()).isSameAs(failure);
        assertThat(keys("*")).isEmpty();
        assertThat(count(Count.LOAD_FAILURES, client)).isOne();
    }

    @Test
    void anotherInstanceLoadsAfterAFailedLoad() {
        DefaultCacheClient failing = client();
        start(() -> shops(failing).get(1L, id -> gate.passAndThrow(new IllegalStateException())));
        gate.awaitArrivals(1);
        Call<Shop> elsewhere = startWaiter(client(), db::load);
        gate.open();

        assertThat(elsewhere.result()).isEqualTo(new Shop(1, "old"));
    }

    @Test
    void oneWaiterTakesOverFromAnInterruptedLoader() {
        DefaultCacheClient client = client();
        Call<Shop> loading = startHeldLoad(client, gate);
        List<Call<Shop>> joined = List.of(startWaiter(client, db::load), startWaiter(client, db::load));
        loading.interrupt();

        assertThat(loading.failure()).hasCauseInstanceOf(InterruptedException.class);
        assertThat(Call.results(joined)).containsOnly(new Shop(1, "old"));
        assertThat(db.loads()).isEqualTo(2);
    }

    @Test
    void anInterruptedWatcherLeavesTheWatchToAnother() {
        DefaultCacheClient client = client();
        redis.call("SET", KEY, FOREIGN_LEASE);
        Call<Shop> watcher = startWaiter(client, OnRedis::never);
        until(() -> redis.calls("get") > 1);
        Call<Shop> other = startWaiter(client, OnRedis::never);
        watcher.interrupt();

        assertThat(watcher.failure()).isInstanceOf(CacheClientException.class).hasMessageContaining("Interrupted");
        redis.call("SET", KEY, json(1, "theirs"));
        assertThat(other.result()).isEqualTo(new Shop(1, "theirs"));
    }

    @Test
    void callersWhoShareALoadGetValuesOfTheirOwn() {
        DefaultCacheClient client = client();
        List<Call<Shop>> calls =
                List.of(startHeldLoad(client, gate), startWaiter(client, db::load), startWaiter(client, db::load));
        gate.open();
        calls.get(0).result().getTags().add("the loader's");
        calls.get(1).result().getTags().add("a waiter's");

        assertThat(calls.get(2).result()).isEqualTo(new Shop(1, "old"));
        assertThat(calls.get(1).result().getTags()).containsExactly("a waiter's");
        assertThat(shops(client).get(1L, OnRedis::never)).isEqualTo(new Shop(1, "old"));
    }

    @Test
    void aHolderPastTheLoadTimeoutNeitherStoresNorTouchesItsSuccessorsLease() {
        DefaultCacheClient paused = client(IMPATIENT);
        Call<Shop> late = startHeldLoad(paused, gate);
        db.rename(1, "new");
        Gate successorsGate = new Gate();
        Call<Shop> successor = startHeldLoad(client(), successorsGate);
        String successorsLease = stored(KEY);
        gate.open();

        assertThat(late.result().getName()).isEqualTo("old");
        assertThat(stored(KEY)).isEqualTo(successorsLease).startsWith("!lease:");
        assertThat(count(Count.FENCED_WRITES, paused)).isOne();
        successorsGate.open();
        assertThat(successor.result().getName()).isEqualTo("new");
        assertThat(stored(KEY)).isEqualTo(json(1, "new"));
    }

    @Test
    void aHolderThatLostItsLeaseNeitherRenewsNorFreesItsSuccessors() {
        DefaultCacheClient client = client(DEFAULTS, builder -> builder.lease(Duration.ofMillis(100)));
        Call<Shop> late = start(() -> shops(client).get(1L, id -> gate.passAndThrow(new IllegalStateException())));
        gate.awaitArrivals(1);
        redis.call("SET", KEY, FOREIGN_LEASE);
        long renewals = redis.calls("get");
        until(() -> redis.calls("get") > renewals + 1);
        gate.open();

        assertThat(late.failure()).isInstanceOf(IllegalStateException.class);
        assertThat(stored(KEY)).isEqualTo(FOREIGN_LEASE);
        assertThat(pttl(KEY)).isEqualTo(-1);
    }

    @Test
    void aLoaderThatNeverReturnsIsReplacedButKeepsItsPermit() {
        DefaultCacheClient client = client(IMPATIENT);
        startHeldLoad(client, gate);
        until(() -> stored(KEY) == null);
        db.rename(1, "new");

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
        assertThat(state(client).activeLoads()).isOne();
    }

    @Test
    void aWaitForAnotherInstanceEndsAtTheLoadTimeout() {
        DefaultCacheClient client = client(IMPATIENT);
        redis.call("SET", KEY, FOREIGN_LEASE);

        assertThatThrownBy(() -> shops(client).get(1L, OnRedis::never))
                .isInstanceOf(CacheOverloadException.class)
                .hasMessageContainingAll(KEY, "load-timeout");
    }

    @ParameterizedTest
    @EnumSource
    void aLoaderMayAskForItsOwnKey(Strategy strategy) {
        DefaultCacheClient client = client(DEFAULTS.withStrategy(strategy));
        CacheRegion<Long, Shop> shops = shops(client);

        assertThat(start(() -> shops.get(1L, id -> shops.get(id, db::load))).result())
                .isEqualTo(new Shop(1, "old"));
        assertThat(shops.get(1L, OnRedis::never)).isEqualTo(new Shop(1, "old"));
        assertThat(count(Count.WAITS, client)).isZero();
    }

    @Test
    void loadersThatCallEachOtherEndByTheDeadline() {
        CacheRegion<Long, Shop> shops = shops(client(IMPATIENT));
        List<Call<Throwable>> calls = startEach(
                2, i -> catchThrowable(() -> shops.get(1L + i, id -> shops.get(gate.passWith(3 - id), db::load))));
        gate.awaitArrivals(2);
        gate.open();

        assertThat(Call.results(calls)).allMatch(thrown -> thrown == null || thrown instanceof CacheOverloadException);
        until(() -> keys("*").stream()
                .map(OnRedis::stored)
                .noneMatch(content -> content != null && content.startsWith("!")));
    }
}
