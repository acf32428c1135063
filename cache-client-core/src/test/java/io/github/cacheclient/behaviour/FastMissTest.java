package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.Trap;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A miss does not wait for its write-back, and among many misses its lease goes out with its read. */
class FastMissTest extends OnRedis {
    private static final Duration CLOSING_WAIT = Duration.ofSeconds(2);
    private static final String INTENT = "!intent:another-instance";

    private final FaultProxy proxy = closing(FaultProxy.to(redis));
    private final AtomicInteger claims = new AtomicInteger();
    private final AtomicInteger renewals = new AtomicInteger();
    private final AtomicInteger unlocks = new AtomicInteger();
    private final LockHelper counting = new LockHelper() {
        @Override
        public CompletionStage<Boolean> tryLock(Lock lock) {
            claims.incrementAndGet();
            return lock.setIfAbsent();
        }

        @Override
        public CompletionStage<Boolean> renew(Lock lock) {
            renewals.incrementAndGet();
            return lock.expireIfOwned();
        }

        @Override
        public CompletionStage<Boolean> unlock(Lock lock) {
            unlocks.incrementAndGet();
            return lock.deleteIfOwned();
        }
    };

    /** These tests look into Redis while write-backs are held up. */
    @BeforeEach
    void doNotWaitForWriteBacks() {
        redis.beforeEachCall(() -> {});
    }

    /** Returns a client behind the proxy, for which Redis has the write-back's script already. */
    private DefaultCacheClient proxied(RegionSettings settings, UnaryOperator<CacheClientBuilder> more) {
        DefaultCacheClient client =
                client(templateThrough(proxy), settings, builder -> more.apply(builder.lockHelper(counting)));
        shops(client).warmUp(List.of(99L), db::loadAll);
        return client;
    }

    private DefaultCacheClient proxied() {
        return proxied(DEFAULTS, builder -> builder);
    }

    private DefaultCacheClient afterManyMisses() {
        return afterManyMisses(proxied());
    }

    private DefaultCacheClient afterManyMisses(DefaultCacheClient client) {
        ids(100, 160).forEach(id -> shops(client).get(id, db::load));
        Backlog.await(client);
        claims.set(0);
        return client;
    }

    @Test
    void aMissReturnsBeforeItsWriteBackAndAnotherInstanceWaitsForThat() {
        DefaultCacheClient client = proxied();
        DefaultCacheClient other = client();
        Trap store = proxy.holdRequest(Script.STORE.sha);

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("old");
        store.awaitSprung();
        Call<Shop> elsewhere = startWaiter(other, OnRedis::never);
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
    void theLateWriteBackOfAnEvictedLoadDoesNotDisplaceItsSuccessor() {
        DefaultCacheClient client = proxied();
        Call<Shop> evicted = startHeldLoad(client, gate);
        Invalidation.BARE_DEL.after(db, null);

        Shop peeked = overtakingTheWriteBack(
                client,
                () -> {
                    gate.open();
                    until(() -> count(Count.LOADS, client) == 3 && (evicted.isDone() || evicted.isParked()));
                },
                shops -> shops.async().getIfPresent(1L));

        assertThat(peeked).extracting(Shop::getName).isEqualTo("new");
        assertThat(evicted.result().getName()).isEqualTo("old");
    }

    @Test
    void closingWaitsForTheWriteBacks() {
        DefaultCacheClient client = proxied();
        redis.call("SCRIPT", "FLUSH");
        Trap refusal = proxy.holdReply(Script.STORE.sha);
        shops(client).get(1L, db::load);
        refusal.awaitSprung();

        // Only the removal of the instance's record has an empty argument. It is the last thing that a client sends.
        Trap farewell = proxy.holdRequest("$0\r\n\r\n");

        long start = System.nanoTime();
        Call<Object> closing = start(Executors.callable(client::close));
        until(() -> closing.isParked() || closing.isDone());
        refusal.release();
        until(() -> farewell.isSprung() || closing.isDone());

        assumeTrue(System.nanoTime() - start < CLOSING_WAIT.toNanos(), "This machine was slower than the client waits");
        assertThat(stored(KEY)).isEqualTo(json(1, "old"));
        farewell.release();
        closing.result();
    }

    @Test
    void aLeaseIsRenewedUntilItsWriteBackIsAnsweredThoughItsCallHasReturned() {
        DefaultCacheClient client = proxied(DEFAULTS, builder -> builder.lease(Duration.ofMillis(100)));
        Trap store = proxy.holdRequest(Script.STORE.sha);

        shops(client).get(1L, db::load);
        int before = renewals.get();
        until(() -> renewals.get() > before + 1 || unlocks.get() > 0);

        assertThat(unlocks).hasValue(0);
        store.release();
    }

    @Test
    void aBatchThatFailsLaterDoesNotFreeTheLeaseOfItsWriteBack() {
        DefaultCacheClient client = proxied();
        redis.call("SET", SHOP + 2, FOREIGN_LEASE);
        Trap store = proxy.holdRequest(Script.STORE.sha);
        Call<Map<Long, Shop>> batch = start(() -> shops(client).getAll(ids(1, 2), db::loadAll));
        until(() -> count(Count.WAITS, client) > 0);

        batch.interrupt();
        until(() -> batch.isDone() || unlocks.get() > 0);

        assertThat(unlocks).hasValue(0);
        store.release();
        until(() -> json(1, "old").equals(stored(KEY)));
    }

    @Test
    void theBacklogKeepsNothingOfACallButTheBytesThatItStores() {
        DefaultCacheClient client = proxied();
        Trap store = proxy.holdRequest(Script.STORE.sha);

        WeakReference<Shop> returned = new WeakReference<>(shops(client).get(1L, db::load));

        until(() -> {
            System.gc();
            return returned.get() == null;
        });
        assertThat(Backlog.of(client)).hasSize(1);
        store.release();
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

    private void assertWaitsForItsWriteBack(DefaultCacheClient client) {
        Trap store = proxy.holdRequest(Script.STORE.sha);

        Call<String> contentOnReturn = start(() -> {
            shops(client).get(1L, db::load);
            return stored(KEY);
        });
        store.awaitSprung();
        until(() -> contentOnReturn.isParked() || contentOnReturn.isDone());
        assertThat(Backlog.of(client)).isEmpty();
        store.release();

        assertThat(contentOnReturn.result()).contains("old");
    }

    @Test
    void underInteropAMissWaitsForItsWriteBack() {
        assertWaitsForItsWriteBack(proxied(DEFAULTS, builder -> builder.interop(true)));
    }

    @Test
    void aMissWaitsForTheWriteBackOfALargeValue() {
        db.rename(1, "old".repeat(11_000));

        assertWaitsForItsWriteBack(proxied());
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
    void anIdThatTheFilterRejectsIsNotClaimedAmongManyMisses() {
        DefaultCacheClient client = proxied(DEFAULTS.withBloom(new Bloom(1_000)), builder -> builder);
        assertThat(shops(client).rebuildFilter(() -> ids(100, 160).stream())).isTrue();

        assertThat(shops(afterManyMisses(client)).get(1L, OnRedis::never)).isNull();
        assertThat(claims).hasValue(0);
    }

    @Test
    void underInteropAHitClaimsNothingAmongManyMisses() {
        DefaultCacheClient client = afterManyMisses(proxied(DEFAULTS, builder -> builder.interop(true)));

        assertThat(shops(client).get(100L, OnRedis::never).getId()).isEqualTo(100);
        assertThat(claims).hasValue(0);
    }

    @Test
    void anEntryThatIsLoadedAmongManyMissesHasItsTags() {
        DefaultCacheClient client = afterManyMisses();
        shops(client).withTags(id -> List.of("shops")).get(1L, db::load);

        db.rename(1, "new");
        client.evictTag("shops");

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
    }

    @Test
    void anEntryThatIsLoadedAmongManyMissesIsOfTheCurrentGeneration() {
        redis.call("HSET", "cache-client:instances", "g:0-16384:" + SHOP, System.currentTimeMillis() + " 7");
        redis.call("SET", SHOP + 2, json(2, "of no generation"));
        CacheRegion<Long, Shop> shops = shops(afterManyMisses());

        shops.get(1L, db::load);

        assertThat(shops.get(1L, OnRedis::never).getName()).isEqualTo("old");
        assertThat(shops.get(2L, db::load).getName()).isEqualTo("old");
    }

    @Test
    void aReadThatIsCancelledFreesTheLeaseThatWentOutWithIt() {
        DefaultCacheClient client = afterManyMisses();
        Trap firstReply = proxy.holdReply(KEY + "\r");
        CompletableFuture<Shop> read = shops(client).async().get(1L, OnRedis::never);
        firstReply.awaitSprung();
        until(() -> stored(KEY) != null);

        read.cancel(false);
        firstReply.release();

        until(() -> stored(KEY) == null);
        assertThat(count(Count.LOADS, client)).isEqualTo(db.loads());
    }

    @Test
    void aLoaderThatReadsItsOwnKeyAmongManyMissesDoesNotWaitForItself() {
        CacheRegion<Long, Shop> shops = shops(afterManyMisses());

        assertThat(shops.get(1L, id -> shops.get(id, db::load)).getName()).isEqualTo("old");
        assertThat(shops.get(1L, OnRedis::never).getName()).isEqualTo("old");
    }

    @Test
    void aCommitsIntentIsNotClaimedOverAmongManyMisses() {
        DefaultCacheClient client = afterManyMisses();
        redis.call("SET", KEY, INTENT);

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("old");

        Backlog.await(client);
        assertThat(stored(KEY)).isEqualTo(INTENT);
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
