package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A load that fails harms only those who asked for the same rows, and leaves nothing behind. */
class FailedLoadTest extends OnRedis {
    private final RuntimeException broken = new IllegalStateException("The query failed");

    @Test
    void aReadThatJoinedAFailingBatchLoadsForItself() {
        DefaultCacheClient client = client(DEFAULTS.withLoadTimeout(Duration.ofMinutes(10)));
        Call<?> batch = start(() -> shops(client).getAll(ids(1, 2), missing -> gate.passAndThrow(broken)));
        gate.awaitArrivals(1);
        Call<Shop> single = startWaiter(client, db::load);

        gate.open();

        assertThat(batch.failure()).isSameAs(broken);
        assertThat(single.result()).isEqualTo(new Shop(1, "old"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnsharedOrMutexReadLeavesAnExpiredValueToThoseWhoServeIt(boolean unshared) {
        DefaultCacheClient client = client(LOGICAL, builder -> builder.rebuildExecutor(new Tasks()));
        storeExpired(1);
        Call<Shop> reload = start(() -> unshared
                ? client.extension()
                        .<Shop>region("shop", SHOP, Shop.class)
                        .unshared()
                        .get(1L, id -> gate.passAndThrow(broken))
                : client.queryWithMutex(SHOP, 1L, Shop.class, id -> gate.passAndThrow(broken)));
        gate.awaitArrivals(1);

        assertThat(shops(client).get(1L, OnRedis::never).getName()).isEqualTo("stale");
        gate.open();
        assertThat(reload.failure()).isSameAs(broken);
        assertThat(shops(client).get(1L, OnRedis::never).getName()).isEqualTo("stale");
    }

    @Test
    void aStackOverflowAtAnyPointLeavesNoPermitLeaseOrSharedLoad() throws Exception {
        DefaultCacheClient client = client(DEFAULTS.withLoadTimeout(Duration.ofMinutes(10)));
        CacheRegion<Long, Shop> shops = shops(client);
        // A class whose initializer overflows the stack is lost for good, so each path runs once beforehand.
        assertThatThrownBy(() -> shops.get(
                        -1L,
                        id -> shops.get(-2L, inner -> {
                            throw new StackOverflowError();
                        })))
                .isInstanceOf(StackOverflowError.class);
        AtomicLong lastId = new AtomicLong();
        List<Throwable> thrown = new CopyOnWriteArrayList<>();

        for (int padding = 0; padding < Integer.getInteger("depths", 40); padding++) {
            int frames = padding % 40;
            Thread caller = new Thread(
                    null, () -> thrown.add(catchThrowable(() -> recurse(shops, lastId, frames))), "deep", 160 << 10);
            caller.setDaemon(true);
            caller.start();
            caller.join(PATIENCE.toMillis());
            assertThat(caller.getStackTrace()).as("where the caller hangs").isEmpty();
            assertThat(thrown).hasSize(padding + 1).last().isInstanceOf(StackOverflowError.class);
        }

        until(() -> shops.stats().activeLoads() == 0 && keys(SHOP + "*").isEmpty());
        assertThat(start(() -> shops.getAll(ids(1, lastId.get()), db::loadAll)).result())
                .hasSize(lastId.intValue());
        assertThat(count(Count.WAITS, client)).isZero();
        assertThat(client.status().outage()).isFalse();
    }

    private static Shop recurse(CacheRegion<Long, Shop> shops, AtomicLong lastId, int padding) {
        return padding > 0
                ? recurse(shops, lastId, padding - 1)
                : shops.get(lastId.incrementAndGet(), id -> recurse(shops, lastId, 0));
    }
}
