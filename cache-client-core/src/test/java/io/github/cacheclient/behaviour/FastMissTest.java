package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.Trap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A miss does not wait for its write-back, and among many misses its lease goes out with its read. */
class FastMissTest extends OnRedis {
    private final FaultProxy proxy = closing(FaultProxy.to(redis));
    private final AtomicInteger claims = new AtomicInteger();

    /** These tests look into Redis while write-backs are held up. */
    @BeforeEach
    void doNotWaitForWriteBacks() {
        redis.beforeEachCall(() -> {});
    }

    /** Returns a client behind the proxy, for which Redis has the write-back's script already. */
    private DefaultCacheClient proxied() {
        DefaultCacheClient client = client(
                templateThrough(proxy),
                DEFAULTS,
                builder -> builder.lockHelper(new LockHelper() {
                    @Override
                    public CompletionStage<Boolean> tryLock(Lock lock) {
                        claims.incrementAndGet();
                        return lock.setIfAbsent();
                    }
                }));
        shops(client).warmUp(List.of(99L), db::loadAll);
        return client;
    }

    private DefaultCacheClient afterManyMisses() {
        DefaultCacheClient client = proxied();
        ids(100, 160).forEach(id -> shops(client).get(id, db::load));
        Backlog.await(client);
        claims.set(0);
        return client;
    }

    @Test
    void aMissReturnsBeforeItsWriteBackAndAnotherInstanceWaitsForThat() {
        DefaultCacheClient client = proxied();
        Trap store = proxy.holdRequest(Script.STORE.sha);

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("old");
        store.awaitSprung();
        Call<Shop> elsewhere = startWaiter(client(), OnRedis::never);
        store.release();

        assertThat(elsewhere.result().getName()).isEqualTo("old");
    }

    /** Redis has forgotten the script, so the write-back is sent again, behind the reads that followed it. */
    private <T> T overtakingTheWriteBack(
            DefaultCacheClient client,
            Runnable meanwhile,
            Function<CacheRegion<Long, Shop>, CompletableFuture<T>> read) {
        redis.call("SCRIPT", "FLUSH");
        Trap refusal = proxy.holdReply(Script.STORE.sha);
        shops(client).get(1L, db::load);
        refusal.awaitSprung();
        meanwhile.run();
        long gets = redis.calls("get");
        CompletableFuture<T> answer = read.apply(shops(client));
        until(() -> redis.calls("get") > gets);
        assertThat(String.valueOf(stored(KEY))).doesNotContain("old");
        refusal.release();
        return answer.join();
    }

    @Test
    void aReadThatOvertakesTheWriteBackIsAHit() {
        Shop peeked = overtakingTheWriteBack(
                proxied(), () -> {}, shops -> shops.async().getIfPresent(1L));

        assertThat(peeked).extracting(Shop::getName).isEqualTo("old");
    }

    @Test
    void aWriteBackThatHasBeenEvictedServesNobody() {
        DefaultCacheClient client = proxied();

        Shop peeked = overtakingTheWriteBack(
                client,
                () -> Invalidation.BARE_DEL.after(db, null),
                shops -> shops.async().getIfPresent(1L));

        assertThat(peeked).isNull();
        assertThat(count(Count.FENCED_WRITES, client)).isEqualTo(1);
        assertThat(stored(KEY)).isNull();
    }

    @Test
    void closingWaitsForTheWriteBacks() {
        DefaultCacheClient client = proxied();
        redis.call("SCRIPT", "FLUSH");
        Trap refusal = proxy.holdReply(Script.STORE.sha);
        shops(client).get(1L, db::load);
        refusal.awaitSprung();

        Call<Object> closing = start(Executors.callable(client::close));
        until(() -> closing.isParked() || closing.isDone());
        refusal.release();
        closing.result();

        assertThat(stored(KEY)).isEqualTo(json(1, "old"));
    }

    @Test
    void aFullBacklogMakesTheCallerWait() {
        DefaultCacheClient client = proxied();
        List<Call<Map<Long, Shop>>> batches = startEach(
                3,
                i -> shops(client).getAll(ids(1_000L * i + 1_000, 1_000L * i + 1_999), ids -> {
                    gate.pass();
                    return db.loadAll(ids);
                }));
        gate.awaitArrivals(3);
        Trap stores = proxy.holdRequest(Script.STORE.sha);

        gate.open();
        until(() -> Backlog.of(client).size() >= 2_048
                && batches.stream().allMatch(call -> call.isDone() || call.isParked()));

        assertThat(batches).anyMatch(call -> !call.isDone());
        assertThat(Backlog.of(client).size()).isLessThan(2_048 + batches.size());
        stores.release();
        Call.results(batches);
    }

    @Test
    void underInteropAMissWaitsForItsWriteBack() {
        DefaultCacheClient client = client(templateThrough(proxy), DEFAULTS, builder -> builder.interop(true));
        Trap store = proxy.holdRequest(Script.STORE.sha);

        Call<String> contentOnReturn = start(() -> {
            shops(client).get(1L, db::load);
            return stored(KEY);
        });
        store.awaitSprung();
        until(() -> contentOnReturn.isParked() || contentOnReturn.isDone());
        store.release();

        assertThat(contentOnReturn.result()).contains("old");
    }

    @Test
    void amongManyMissesTheLeaseGoesOutBeforeTheReadIsAnswered() {
        DefaultCacheClient client = afterManyMisses();
        Trap firstReply = proxy.holdReply(KEY + "\r");

        Call<Shop> miss = start(() -> shops(client).get(1L, db::load));
        firstReply.awaitSprung();
        until(() -> stored(KEY) != null);

        assertThat(stored(KEY)).startsWith("!lease:");
        firstReply.release();
        assertThat(miss.result().getName()).isEqualTo("old");
    }

    @Test
    void anEvictionVoidsALoadWhoseLeaseWentOutWithItsRead() {
        DefaultCacheClient client = afterManyMisses();
        Call<Shop> before = startHeldLoad(client, gate);

        Invalidation.BARE_DEL.after(db, null);
        gate.open();
        before.result();

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
    }

    @Test
    void hitsAreServedAmongManyMissesAndSoonStopClaiming() {
        CacheRegion<Long, Shop> shops = shops(afterManyMisses());

        for (int i = 0; i < 100; i++) {
            assertThat(shops.get(100L, OnRedis::never).getId()).isEqualTo(100);
        }

        assertThat(claims.get()).isBetween(1, 30);
    }

    @Test
    void aBatchOfEmptyCachedAndUnreadableKeysStillMakesOneLoaderCall() {
        CacheRegion<Long, Shop> shops = shops(afterManyMisses());
        redis.call("SET", SHOP + 2, "not a shop");
        List<Set<Long>> calls = new CopyOnWriteArrayList<>();

        Map<Long, Shop> found = shops.getAll(List.of(1L, 2L, 100L), ids -> {
            calls.add(Set.copyOf(ids));
            return db.loadAll(ids);
        });

        assertThat(found).containsOnlyKeys(1L, 2L, 100L);
        assertThat(calls).containsExactly(Set.of(1L, 2L));
    }

    @Test
    void aPeekClaimsNothingAmongManyMisses() {
        assertThat(shops(afterManyMisses()).getIfPresent(1L)).isNull();

        assertThat(claims).hasValue(0);
    }

    @Test
    void aRedisThatRefusesTheLeaseStillServesTheHit() {
        CacheRegion<Long, Shop> shops = shops(afterManyMisses());
        closing(() -> redis.call("CONFIG", "SET", "maxmemory", "0"));
        redis.call("CONFIG", "SET", "maxmemory", "1");

        assertThat(shops.get(100L, OnRedis::never).getId()).isEqualTo(100);
        assertThat(claims).hasValue(1);
    }
}
