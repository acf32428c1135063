package io.github.cacheclient.boot.springcache;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.boot.springcache.Shops.Shop;
import io.github.cacheclient.testkit.RedisServer;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.EnableAspectJAutoProxy;

class AnnotationsTest {
    private static final Shop TEA = new Shop(1, "tea");
    private static final Shop COFFEE = new Shop(1, "coffee");
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static RedisServer redis;
    private static AnnotationConfigApplicationContext context;
    private static Shops shops;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        context = Applications.start(
                redis,
                List.of(Shops.class, Advice.class),
                "cache-client.spring-cache.enabled=yes",
                "cache-client.regions.shop.key-prefix=cache:shop:",
                "cache-client.regions.shop.ttl=10m",
                "cache-client.regions.narrow.max-concurrent-loads=1",
                "cache-client.regions.narrow.load-timeout=200ms",
                "cache-client.regions.brief.strategy=logical-expire",
                "cache-client.regions.brief.ttl=1ms");
        shops = context.getBean(Shops.class);
    }

    @AfterAll
    static void stop() {
        THREADS.shutdownNow();
        context.close();
        redis.close();
    }

    @BeforeEach
    void empty() {
        redis.call("FLUSHALL");
    }

    @Test
    void annotationsAndTheClientShareARegionsKeys() {
        CacheClient client = context.getBean(CacheClient.class);
        shops.find(1, () -> TEA);

        assertThat(client.queryWithMutex("cache:shop:", 1, Shop.class, id -> COFFEE))
                .isEqualTo(TEA);
        assertThat(shops.findSync(1, () -> COFFEE)).isEqualTo(TEA);
        assertThat((Long) redis.callOnceStored("TTL", "cache:shop:1")).isBetween(400L, 600L);
        client.evict("cache:shop:", 1);
        assertThat(shops.find(1, () -> COFFEE)).isEqualTo(COFFEE);
    }

    @Test
    void putReplacesAndEvictRemoves() {
        shops.find(1, () -> TEA);

        shops.save(COFFEE);
        assertThat(shops.find(1, () -> TEA)).isEqualTo(COFFEE);
        shops.delete(1);
        assertThat(shops.find(1, () -> TEA)).isEqualTo(TEA);
    }

    @Test
    void aLoadThatAnEvictionOvertookIsNotStored() {
        Supplier<Shop> overtaken = () -> {
            shops.delete(1);
            return TEA;
        };

        shops.find(1, overtaken);
        shops.findSync(1, overtaken);

        assertThat(shops.find(1, () -> COFFEE)).isEqualTo(COFFEE);
    }

    @Test
    void aLateLoadCannotUseALaterCallsFence() {
        shops.find(1, () -> {
            shops.delete(1);
            shops.choosy(1, () -> null);
            return TEA;
        });

        assertThat(shops.find(1, () -> COFFEE)).isEqualTo(COFFEE);
    }

    @Test
    void absenceIsCachedAndReadAsEmpty() {
        assertThat(shops.maybe(2, () -> null)).isEmpty();
        assertThat(shops.maybe(2, () -> TEA)).isEmpty();
        assertThat(shops.find(2, () -> TEA)).isNull();
        shops.maybe(1, () -> TEA);
        assertThat(shops.maybe(1, () -> COFFEE)).contains(TEA);
    }

    @Test
    void aHitHasTheTypesThatASubclassBinds() {
        shops.grouped(1, () -> Map.of(1L, List.of(TEA)));

        assertThat(shops.grouped(1, Map::of)).isEqualTo(Map.of(1L, List.of(TEA)));
        assertThat(List.of(shops.count(), shops.count())).containsOnly(7L);
    }

    @Test
    void unlessAndConditionStoreNothingAndBlockNobody() {
        shops.choosy(1, () -> null);
        shops.choosy(0, () -> TEA);

        assertThat(shops.findSync(1, () -> COFFEE)).isEqualTo(COFFEE);
        assertThat(redis.call("EXISTS", "cache:shop:0")).isEqualTo(0L);
    }

    @Test
    void eachOfSeveralCachesIsFilledAndClearedOnItsOwn() {
        shops.inTwo(1, () -> TEA);
        shops.delete(1);
        assertThat(shops.inTwo(1, () -> COFFEE)).isEqualTo(TEA);
        shops.find(2, () -> TEA);

        shops.deleteOthers();

        assertThat(shops.inTwo(1, () -> COFFEE)).isEqualTo(COFFEE);
        assertThat(shops.find(2, () -> COFFEE)).isEqualTo(TEA);
    }

    @Test
    void argumentsThatPrintAlikeAreCachedApart() {
        assertThat(shops.join("a,b", "c")).isEqualTo("a,b|c");
        assertThat(shops.join("a", "b,c")).isEqualTo("a|b,c");
        assertThat(redis.callOnceStored("GET", "joined::~(\"a\",\"b,c\")"))
                .asString()
                .startsWith("\"a|b,c\"");
    }

    @Test
    void syncLoadsOnceForACrowd() throws Exception {
        AtomicInteger arrived = new AtomicInteger();
        AtomicInteger loads = new AtomicInteger();
        Callable<Shop> caller = () -> {
            arrived.incrementAndGet();
            return shops.findSync(1, () -> {
                loads.incrementAndGet();
                await().until(() -> arrived.get() == 20);
                return TEA;
            });
        };

        for (Future<Shop> result : THREADS.invokeAll(Collections.nCopies(20, caller))) {
            assertThat(result.get()).isEqualTo(TEA);
        }
        assertThat(loads).hasValue(1);
    }

    @Test
    void withoutSyncAMissStillNeedsALoadPermit() {
        shops.narrow(1, () -> {
            assertThat(THREADS.submit(() -> shops.narrow(2, () -> TEA)))
                    .failsWithin(30, SECONDS)
                    .withThrowableThat()
                    .withCauseInstanceOf(CacheOverloadException.class);
            return TEA;
        });

        assertThat(shops.narrow(2, () -> COFFEE)).isEqualTo(COFFEE);
    }

    @Test
    void aMethodsExceptionArrivesAsItWasThrownAndCachesNothing() {
        IllegalStateException failure = new IllegalStateException();
        Supplier<Shop> failing = () -> {
            throw failure;
        };

        assertThatIOException().isThrownBy(() -> shops.failing(1));
        assertThatIOException().isThrownBy(() -> shops.failingSync(1));
        assertThatThrownBy(() -> shops.find(1, failing)).isSameAs(failure);
        assertThatThrownBy(() -> shops.findSync(1, failing)).isSameAs(failure);
        assertThat(shops.find(1, () -> TEA)).isEqualTo(TEA);
    }

    @Test
    void aBackgroundRebuildRunsTheMethodWithItsOtherAdvice() {
        shops.brief(1, () -> TEA);

        await().until(() -> shops.brief(1, () -> COFFEE).equals(COFFEE));

        assertThat(context.getBean(Advice.class).lastThread).startsWith("cache-client-rebuild");
    }

    @Test
    void aRebuildStoresNothingIfTheCallerHasReusedItsArguments() {
        Thread caller = Thread.currentThread();
        AtomicBoolean rebuilt = new AtomicBoolean();
        shops.briefBy(new AtomicLong(7), () -> TEA);

        // Ends when the old value has gone and the caller loads, which it would not if the other row were stored.
        await().pollInSameThread().until(() -> {
            AtomicLong query = new AtomicLong(7);
            AtomicBoolean loadedHere = new AtomicBoolean();
            Shop shop = shops.briefBy(query, () -> {
                if (Thread.currentThread().equals(caller)) {
                    loadedHere.set(true);
                    return TEA;
                }
                query.set(8);
                rebuilt.set(true);
                return COFFEE;
            });
            assertThat(shop).isEqualTo(TEA);
            return rebuilt.get() && loadedHere.get();
        });
    }

    @Test
    void aReturnTypeThatCannotBeServedIsRefusedByName() {
        Map<String, Runnable> calls = Map.of(
                "Shops.stream, which returns java.util.stream.Stream<", shops::stream,
                "Shops.nothing, which returns void", shops::nothing);

        calls.forEach((message, call) -> assertThatExceptionOfType(CacheValueException.class)
                .isThrownBy(call::run)
                .withMessageContaining(message));
    }

    @Test
    void aResultNeedsNoExactDeclaredType() {
        shops.anything(1, TEA);
        shops.sorted(2, List.of(7L));

        assertThat(shops.anything(1, COFFEE)).isEqualTo(TEA);
        assertThat(shops.sorted(2, List.of(8L))).containsExactly(7L);
    }

    @Test
    void aPutBesideAReadRunsTheMethodDespiteAHit() {
        shops.find(1, () -> TEA);
        shops.find(2, () -> TEA);

        assertThat(shops.combined(1, false, () -> COFFEE)).isEqualTo(TEA);
        assertThat(redis.call("EXISTS", "cache:shop:2", "other::1")).isEqualTo(0L);
        assertThat(shops.combined(1, true, () -> COFFEE)).isEqualTo(COFFEE);
        assertThat(cache("other").get(1L, Shop.class)).isEqualTo(COFFEE);
        assertThat(shops.find(1, () -> COFFEE)).isEqualTo(TEA);
    }

    @Test
    void syncBesideUnlessIsRefusedAsSpringRefusesIt() {
        assertThatThrownBy(() -> shops.syncUnless(1)).hasMessageContaining("unless");
    }

    @Test
    void codeAndAnnotationsReadEachOthersEntries() {
        Cache cache = cache("shop");
        shops.find(1, () -> TEA);
        cache.put(2L, COFFEE);
        cache.put(3L, null);

        assertThat(cache.get(1L).get()).isEqualTo(TEA);
        assertThat(cache.get(1L, Shop.class)).isEqualTo(TEA);
        assertThat(cache.get(1L, () -> COFFEE)).isEqualTo(TEA);
        assertThat(shops.find(2, () -> TEA)).isEqualTo(COFFEE);
        assertThat(cache.get(3L).get()).isNull();
        assertThat(cache.get(4L)).isNull();
        assertThat(cache.get(4L, () -> TEA)).isEqualTo(TEA);
        assertThat(shops.find(4, () -> COFFEE)).isEqualTo(TEA);
    }

    @Test
    void codeAndAnnotationsAgreeOnGenericValues() {
        Map<Long, List<Shop>> rows = Map.of(1L, List.of(TEA));
        shops.grouped(1, () -> rows);
        cache("grouped").put(2L, rows);

        assertThat(cache("grouped").get(1L).get()).isEqualTo(rows);
        assertThat((Object) cache("grouped").get(1L, Map.class)).isEqualTo(rows);
        assertThat(shops.grouped(2, Map::of)).isEqualTo(rows);
    }

    @Test
    void theRestOfTheCacheInterfaceKeepsItsContract() {
        Cache cache = cache("shop");
        IOException failure = new IOException();

        assertThat(cache.putIfAbsent(1L, TEA)).isNull();
        assertThat(cache.putIfAbsent(1L, COFFEE).get()).isEqualTo(TEA);
        assertThat(cache.evictIfPresent(1L)).isTrue();
        assertThat(cache.evictIfPresent(1L)).isFalse();
        assertThatExceptionOfType(Cache.ValueRetrievalException.class)
                .isThrownBy(() -> cache.get(1L, () -> {
                    throw failure;
                }))
                .withCause(failure);
        cache.put(1L, TEA);
        assertThat(cache.invalidate()).isTrue();
        assertThat(cache.get(1L)).isNull();
    }

    private static Cache cache(String name) {
        return context.getBean(CacheManager.class).getCache(name);
    }

    @Aspect
    @EnableAspectJAutoProxy
    static class Advice {
        volatile String lastThread;

        @Before("execution(* brief(..))")
        void note() {
            lastThread = Thread.currentThread().getName();
        }
    }
}
