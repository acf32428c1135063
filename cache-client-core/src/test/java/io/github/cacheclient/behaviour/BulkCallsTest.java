package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.RegionStats;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Trap;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Looking without loading, evicting many ids, and what the client then reports. */
class BulkCallsTest extends OnRedis {
    static TransactionTemplate transactions() {
        return new TransactionTemplate(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
    }

    @Test
    void getIfPresentLoadsNothingStoresNothingAndWaitsForNobody() {
        Tasks rebuilds = new Tasks();
        DefaultCacheClient client = client(LOGICAL, builder -> builder.rebuildExecutor(rebuilds));
        startHeldLoad(client, gate);
        storeExpired(2);
        shops(client).put(3L, new Shop(3, "put"));

        assertThat(ids(1, 4)).map(shops(client)::getIfPresent).containsExactly(null, null, new Shop(3, "put"), null);
        assertThat(stored(SHOP + 4)).isNull();
        assertThat(rebuilds.waiting).isEmpty();
    }

    @Test
    void evictAllSendsAThousandEvictionsBeforeItHasAnyReply() {
        FaultProxy proxy = closing(FaultProxy.to(redis));
        CacheRegion<Long, Shop> shops = shops(client(templateThrough(proxy), DEFAULTS, builder -> builder));
        shops.warmUp(ids(1, 1_001), db::loadAll);
        shops.evict(0L);
        Trap replies = proxy.holdReply(SHOP);

        Call<?> eviction = start(Executors.callable(() -> shops.evictAll(ids(1, 1_000))));

        until(() -> keys(SHOP + "*").equals(List.of(SHOP + 1_001)));
        assertThat(eviction.isDone()).isFalse();
        replies.release();
        eviction.result();
    }

    @Test
    void evictAllRefusesABadIdBeforeItEvictsAny() {
        CacheRegion<Long, Shop> shops = shops(client());
        shops.get(1L, db::load);

        assertThatThrownBy(() -> shops.evictAll(Arrays.asList(1L, null))).isInstanceOf(IllegalArgumentException.class);
        shops.evictAll(List.of());

        assertThat(shops.getIfPresent(1L)).isNotNull();
    }

    @Test
    void aTransactionsEvictionsPastTheBoundBecomeAClearOfTheirPrefix() {
        DefaultCacheClient client = client();
        CacheRegion<Long, Shop> shops = shops(client);
        shops.getAll(List.of(1L, 110_000L, 999_999L), db::loadAll);
        client.queryWithMutex("other:", 1L, Shop.class, db::load);

        transactions().executeWithoutResult(transaction -> {
            shops.evictAll(ids(1, 110_000));
            assertThat(shops.getIfPresent(110_000L)).isNull();
        });

        // Nobody evicted the last id, so only a clear can have removed it.
        assertThat(keys(SHOP + "*")).isEmpty();
        assertThat(stored("other:1")).isNotNull();
    }

    @Test
    void statsCountEachIdOnce() {
        CacheRegion<Long, Shop> shops = shops(client());
        RegionStats stats = shops.stats();

        shops.getAll(ids(0, 2), db::loadAll);
        shops.getAll(ids(0, 1), OnRedis::never);
        shops.getIfPresent(9L);
        shops.put(1L, null);
        shops.evictAll(ids(1, 5));

        assertThat(List.of(Count.MISSES, Count.LOADS, Count.HITS, Count.ABSENCES, Count.PUTS, Count.EVICTIONS))
                .map(stats::count)
                .containsExactly(4L, 1L, 2L, 1L, 1L, 5L);
    }

    @Test
    void statusShowsAnOutageAndWhatWaitsForItsEnd() {
        RedisServer server = closing(RedisServer.start());
        DefaultCacheClient client =
                client(templateThrough(closing(FaultProxy.to(server))), DEFAULTS, builder -> builder);
        assertThat(client.status()).isEqualTo(new CacheStatus(false, List.of(), 0, 0));

        server.kill();
        until(() -> client.status().outage());
        shops(client).evictAll(ids(1, 3));
        client.region("other:", Shop.class).clear();

        assertThat(client.status().problems()).isNotEmpty();
        assertThat(client.status().pendingEvictions()).isEqualTo(3);
        assertThat(client.status().pendingClears()).isOne();
        assertThat(shops(client).getIfPresent(4L)).isNull();
        server.restart();
        until(() -> client.status().equals(new CacheStatus(false, List.of(), 0, 0)));
    }
}
