package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.json.JSONUtil;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps of the migration guide. The build runs this with the newest Hutool, and again with the oldest. */
class MigrationTest extends OnRedis {
    private final HandWrittenCache old = new HandWrittenCache(template());

    private DefaultCacheClient interop(RegionSettings settings) {
        return client(settings, builder -> builder.interop(true));
    }

    private Shop readByHand(Strategy strategy, long id, Function<Long, Shop> loader) {
        return switch (strategy) {
            case PASS_THROUGH -> old.passThrough(SHOP, id, loader);
            case MUTEX -> old.mutex(SHOP, id, loader);
            case LOGICAL_EXPIRE -> old.logicalExpire(SHOP, id, loader);
        };
    }

    @Test
    @EnabledIfSystemProperty(named = "expected.hutool", matches = ".+")
    void theBuildSuppliedTheHutoolThatItMeantTo() {
        assertThat(JSONUtil.class.getResource("JSONUtil.class").toString())
                .contains("hutool-all-" + System.getProperty("expected.hutool"));
    }

    @ParameterizedTest
    @EnumSource
    void bothKindsOfInstanceReadLoadAndDeleteTheSameKeys(Strategy strategy) {
        RegionSettings settings = DEFAULTS.withStrategy(strategy);
        DefaultCacheClient[] ours = {interop(settings), interop(settings)};
        List<Call<Integer>> calls = startEach(6, thread -> {
            Random random = new Random(thread);
            for (int step = 0; step < 200; step++) {
                long id = random.nextInt(4);
                Shop row = id == 0 ? null : new Shop(id, "old");
                boolean write = random.nextInt(5) == 0;
                if (thread < 3 && write) {
                    ours[thread % 2].evict(SHOP, id);
                } else if (thread < 3) {
                    assertThat(shops(ours[thread % 2]).get(id, db::load)).isEqualTo(row);
                } else if (write && row != null && strategy == Strategy.LOGICAL_EXPIRE && random.nextBoolean()) {
                    old.setWithLogicalExpire(SHOP + id, row, Duration.ofSeconds(-1));
                } else if (write) {
                    template().delete(SHOP + id);
                } else {
                    // The hand-written logical expiry answers null for any missing key.
                    assertThat(readByHand(strategy, id, db::load))
                            .isIn(row, strategy == Strategy.LOGICAL_EXPIRE ? null : row);
                }
            }
            return thread;
        });

        assertThat(Call.results(calls)).hasSize(6);
        assertThat(count(Count.UNDECODABLE, ours)).isZero();
        assertThat(count(Count.LOADS, ours)).isPositive();
        assertThat(count(Count.HITS, ours)).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void theHandWrittenClassReadsWhatInteropWrote(Strategy strategy) {
        db.rename(1, "茶 \"x\"");
        shops(interop(DEFAULTS.withStrategy(strategy))).getAll(ids(0, 1), db::loadAll);

        assertThat(readByHand(strategy, 1, OnRedis::never)).isEqualTo(db.load(1L));
        assertThat(readByHand(strategy, 0, OnRedis::never)).isNull();
    }

    @Test
    void theHandWrittenClassMeetsNoMarkerAndItsValueWins() {
        Call<Shop> slow = startHeldLoad(interop(DEFAULTS), gate);
        db.rename(1, "new");
        assertThat(old.mutex(SHOP, 1, db::load).getName()).isEqualTo("new");
        gate.open();
        slow.awaitEnd();

        assertThat(old.mutex(SHOP, 1, OnRedis::never).getName()).isEqualTo("new");
    }

    @Test
    void instancesWithInteropLoadAKeyOnce() {
        Call<Shop> first = startHeldLoad(interop(DEFAULTS), gate);
        Call<Shop> second = startWaiter(interop(DEFAULTS), OnRedis::never);
        gate.open();

        assertThat(second.result()).isEqualTo(first.result());
    }

    @ParameterizedTest
    @EnumSource
    void underInteropOnlyABareDeleteFailsToVoidALoad(Invalidation way) {
        DefaultCacheClient client = interop(DEFAULTS);
        Call<Shop> slow = startHeldLoad(client, gate);
        way.after(db, interop(DEFAULTS));
        gate.open();
        slow.awaitEnd();

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo(way == Invalidation.BARE_DEL ? "old" : "new");
    }

    @ParameterizedTest
    @EnumSource
    void theLiveDataSurvivesSwitchingInteropOff(Strategy strategy) {
        old.passThrough(SHOP, 0, db::load);
        old.mutex(SHOP, 1, db::load);
        old.setWithLogicalExpire(SHOP + 2, db.load(2L), Duration.ofMinutes(10));
        DefaultCacheClient before = interop(DEFAULTS);
        before.queryWithMutex(SHOP, 3L, Shop.class, db::load);
        before.queryWithLogicalExpire(SHOP, 4L, Shop.class, db::load);
        CacheRegion<Long, Shop> after = shops(client(DEFAULTS.withStrategy(strategy)));
        after.get(5L, db::load);

        Map<Long, Shop> rows = db.loadAll(Set.copyOf(ids(0, 5)));
        assertThat(after.getAll(ids(0, 5), OnRedis::never)).isEqualTo(rows);
        assertThat(shops(before).getAll(ids(0, 5), OnRedis::never)).isEqualTo(rows);
    }

    @Test
    void anInstanceWithInteropWaitsForOneWithout() {
        Call<Shop> without = startHeldLoad(client(), gate);
        Call<Shop> with = startWaiter(interop(DEFAULTS), OnRedis::never);
        gate.open();

        assertThat(with.result()).isEqualTo(without.result());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEvictionWithoutInteropIsABareDeleteToAnInstanceWithIt(boolean loaderHasInterop) {
        DefaultCacheClient loading = client(DEFAULTS, builder -> builder.interop(loaderHasInterop));
        Call<Shop> slow = startHeldLoad(loading, gate);
        Invalidation.EVICT.after(db, client(DEFAULTS, builder -> builder.interop(!loaderHasInterop)));
        gate.open();
        slow.awaitEnd();

        assertThat(shops(loading).get(1L, db::load).getName()).isEqualTo(loaderHasInterop ? "old" : "new");
        shops(client()).clear();
        assertThat(shops(loading).get(1L, db::load).getName()).isEqualTo("new");
    }

    /** Fields whose text differs between the two codecs. */
    public static final class Opening {
        public LocalDateTime local;
        public Instant instant;
        public byte[] bytes;
    }

    @ParameterizedTest
    @EnumSource(names = {"MUTEX", "LOGICAL_EXPIRE"})
    void whileInteropIsSwitchedOffEachKindOfInstanceReadsWhatTheOtherWrote(Strategy strategy) {
        DefaultCacheClient with = interop(DEFAULTS);
        DefaultCacheClient without = client();
        Opening inMillis = opening(123_000_000);
        Opening inNanos = opening(123_456_789);
        query(with, strategy, 1, Opening.class, id -> inMillis);
        query(without, strategy, 2, Opening.class, id -> inNanos);

        assertThat(query(without, strategy, 1, Opening.class, OnRedis::never))
                .usingRecursiveComparison()
                .isEqualTo(inMillis);
        assertThat(query(with, strategy, 2, Opening.class, OnRedis::never))
                .usingRecursiveComparison()
                .isEqualTo(inNanos);
    }

    private static Opening opening(int nanos) {
        Opening opening = new Opening();
        opening.local = LocalDateTime.of(2024, 5, 6, 7, 8, 9, nanos);
        opening.instant = Instant.ofEpochSecond(1_700_000_000, nanos);
        opening.bytes = new byte[] {1, -2, 127};
        return opening;
    }
}
