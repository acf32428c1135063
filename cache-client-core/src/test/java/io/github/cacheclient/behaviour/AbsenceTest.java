package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AbsenceTest extends OnRedis {
    @ParameterizedTest
    @EnumSource
    void nullEmptyBlankAndTheWordNullStayFourResults(Strategy strategy) {
        DefaultCacheClient client = client();
        List<String> values = Arrays.asList(null, "", " ", "null", FOREIGN_LEASE);
        for (int id = 0; id < values.size(); id++) {
            String value = values.get(id);
            assertThat(query(client, strategy, id, String.class, unused -> value))
                    .isEqualTo(value);
            assertThat(query(client, strategy, id, String.class, OnRedis::never))
                    .isEqualTo(value);
        }
        assertThat(count(Count.ABSENCES, client)).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void theShortestTtlNeverYieldsANullThatNobodyStored(Strategy strategy) {
        RegionSettings fleeting =
                DEFAULTS.withStrategy(strategy).withTtl(Duration.ofMillis(1)).withMaxStale(Duration.ofMillis(1));
        List<CacheRegion<Long, Shop>> regions = List.of(shops(client(fleeting)), shops(client(fleeting)));
        List<Call<List<Shop>>> calls = startEach(4, i -> {
            List<Shop> seen = new ArrayList<>();
            while (seen.isEmpty() || db.loads() < 50) {
                seen.add(regions.get(i % 2).get(1L, db::load));
            }
            return seen;
        });

        assertThat(Call.results(calls)).allSatisfy(seen -> assertThat(seen).containsOnly(new Shop(1, "old")));
    }

    @ParameterizedTest
    @EnumSource
    void aNewRowShowsAtOnceAfterInsertAndEvict(Strategy strategy) {
        DefaultCacheClient client = client();
        assertThat(query(client, strategy, -1, Shop.class, db::load)).isNull();
        db.rename(-1, "inserted");
        assertThat(query(client, strategy, -1, Shop.class, db::load)).isNull();
        client().evict(SHOP, -1L);

        assertThat(query(client, strategy, -1, Shop.class, db::load)).isEqualTo(new Shop(-1, "inserted"));
    }

    @Test
    void absenceIsCachedNoLongerThanTheCallsTtl() {
        client().queryWithMutex(SHOP, -1L, Shop.class, db::load, 60, SECONDS);

        assertThat(pttl(SHOP + -1)).isBetween(1L, 60_000L);
    }

    @Test
    void settingNullStoresAbsence() {
        DefaultCacheClient client = client();
        client.set(KEY, null, 1, MINUTES);
        client.setWithLogicalExpire(SHOP + 2, null, 1, MINUTES);
        shops(client).put(3L, null);

        assertThat(shops(client).getAll(ids(1, 3), OnRedis::never)).isEmpty();
        assertThat(keys("*")).hasSize(3).map(OnRedis::stored).containsOnly("");
    }
}
