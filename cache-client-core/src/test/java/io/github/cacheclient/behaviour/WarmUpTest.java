package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheRegion.WarmUpResult;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WarmUpTest extends OnRedis {
    @Test
    void itReportsAndLogsWhatItDidWithEachId() {
        DefaultCacheClient client = client();
        List<String> logs = logs();
        shops(client).put(2L, new Shop(2, "cached"));
        redis.call("SET", SHOP + 3, FOREIGN_LEASE);

        WarmUpResult result = shops(client).warmUp(ids(-1, 7), ids -> {
            Map<Long, Shop> rows = db.loadAll(ids);
            Invalidation.EVICT.after(db, client);
            return rows;
        });

        assertThat(result).isEqualTo(new WarmUpResult(4, 2, 2, 1));
        assertThat(stored(KEY)).isNull();
        assertThat(logs).last().asString().contains(SHOP, "9 ids", "a second");
    }

    @Test
    void itReadsItsIdsAChunkAtATimeAndJittersTheirTtls() {
        AtomicLong taken = new AtomicLong();
        List<Long> takenAtEachLoad = new ArrayList<>();
        Iterator<Long> source =
                Stream.generate(taken::incrementAndGet).limit(2_500).iterator();

        shops(client()).warmUp(() -> source, ids -> {
            takenAtEachLoad.add(taken.get());
            return db.loadAll(ids);
        });

        assertThat(takenAtEachLoad).containsExactly(1_000L, 2_000L, 2_500L);
        assertThat(ids(1, 50).stream().map(id -> pttl(SHOP + id) / 1_000).distinct())
                .hasSizeGreaterThan(20);
    }

    @Test
    void instancesThatStartTogetherDoNotRepeatEachOthersWork() {
        CacheRegion<Long, Shop> first = shops(client());
        Call<WarmUpResult> slow = start(() -> first.warmUp(ids(1, 1_500), ids -> gate.passWith(db.loadAll(ids))));
        gate.awaitArrivals(1);

        assertThat(shops(client()).warmUp(ids(1, 1_500), db::loadAll)).isEqualTo(new WarmUpResult(500, 0, 1_000, 0));
        gate.open();
        assertThat(slow.result()).isEqualTo(new WarmUpResult(1_000, 0, 500, 0));
        assertThat(db.loads()).isEqualTo(1_500);
    }

    @Test
    void itLoadsUnderTheCap() {
        DefaultCacheClient client = client(DEFAULTS.withMaxConcurrentLoads(1).withLoadTimeout(Duration.ofMillis(200)));
        startHeldLoad(client, gate);

        assertThatThrownBy(() -> shops(client).warmUp(ids(2, 3), OnRedis::never))
                .isInstanceOf(CacheOverloadException.class);
    }

    @Test
    void itHasReplacedExpiredValuesWhenItReturns() {
        CacheRegion<Long, Shop> shops = shops(client(LOGICAL, builder -> builder.rebuildExecutor(new Tasks())));
        storeExpired(1);

        assertThat(shops.warmUp(ids(1, 2), db::loadAll)).isEqualTo(new WarmUpResult(2, 0, 0, 0));
        assertThat(shops.get(1L, OnRedis::never).getName()).isEqualTo("old");
    }

    @Test
    void aLoadersExceptionEndsItAndLeavesEarlierChunksAndExpiredValues() {
        CacheRegion<Long, Shop> shops = shops(client(LOGICAL));
        RuntimeException failure = new IllegalStateException("the database is down");
        gate.open();
        storeExpired(1_001);

        assertThatThrownBy(() -> shops.warmUp(
                        ids(1, 3_000), ids -> ids.contains(1L) ? db.loadAll(ids) : gate.passAndThrow(failure)))
                .isSameAs(failure);
        assertThat(gate.arrivals()).isOne();
        assertThat(keys(SHOP + "*")).hasSize(1_001);
    }
}
