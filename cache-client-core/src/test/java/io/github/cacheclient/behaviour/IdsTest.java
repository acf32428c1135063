package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.Strategy;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Ids that are not plain numbers or strings. */
class IdsTest extends OnRedis {
    record Search(String city, Object filter) {}

    record Digest(Object bytes) {
        @Override
        public String toString() {
            return HexFormat.of().formatHex((byte[]) bytes);
        }
    }

    private final Tasks rebuilds = new Tasks();

    private void assertRefused(String fix, Object... ids) {
        CacheRegion<Object, Shop> region = client().region(SHOP, Shop.class);
        for (Object id : ids) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> region.get(id, OnRedis::never))
                    .withMessageContainingAll("no stable text form", fix);
        }
    }

    @Test
    void aDateWhoseTextDropsMillisecondsAndDependsOnTheZoneIsRefused() {
        Date date = Date.from(Instant.ofEpochMilli(1));

        assertRefused(
                "Instant",
                date,
                new Timestamp(1),
                new java.sql.Date(1),
                new GregorianCalendar(),
                new Search("Oslo", date));
    }

    @Test
    void aSetOrMapWhoseOrderCanDifferBetweenInstancesIsRefused() {
        assertRefused(
                "sorted",
                Set.of("a", "b"),
                new HashSet<>(List.of(Strategy.values())),
                Map.of("a", 1, "b", 2),
                new Search("Oslo", new HashMap<>()));
    }

    @Test
    void anIdThatSettlesItsOwnOrderOrTextIsThatText() {
        CacheRegion<Object, String> region = client().region(SHOP, String.class);
        for (Object id : List.of(
                Collections.unmodifiableSet(new TreeSet<>(List.of(2, 1))),
                new LinkedHashSet<>(List.of(4, 3)),
                new LinkedHashMap<>(Map.of("a", 1)),
                EnumSet.allOf(Strategy.class),
                new EnumMap<>(Map.of(Strategy.MUTEX, 1)),
                Instant.ofEpochMilli(1),
                new Digest(new byte[] {1, 2}))) {
            region.get(id, unused -> "row");

            assertThat(stored(SHOP + id)).isEqualTo("\"row\"");
        }
    }

    @Test
    void aBatchFindsTheRowOfADecimalIdThatTheDatabaseReturnsAtAnotherScale() {
        CacheRegion<BigDecimal, String> region = client().region(SHOP, String.class);
        BigDecimal asked = new BigDecimal("1.5");

        assertThat(region.getAll(List.of(asked, BigDecimal.TEN), ids -> Map.of(new BigDecimal("1.50"), "row")))
                .isEqualTo(Map.of(asked, "row"));
    }

    @Test
    void idsOfOneTextInOneBatchAreLoadedOnce() {
        CacheRegion<Number, Shop> region = client().region(SHOP, Shop.class);
        Map<Number, Shop> found = region.getAll(
                List.of(1, 1L), ids -> ids.stream().collect(Collectors.toMap(id -> id, id -> db.load(id.longValue()))));

        assertThat(found).containsOnlyKeys(1, 1L);
        assertThat(db.loads()).isOne();
    }

    private CacheRegion<AtomicLong, Shop> byMutableId() {
        return client(LOGICAL, builder -> builder.rebuildExecutor(rebuilds)).region(SHOP, Shop.class);
    }

    @Test
    void anIdChangedWhileItsRebuildIsQueuedPutsNoOtherRowInItsKey() {
        CacheRegion<AtomicLong, Shop> region = byMutableId();
        Function<AtomicLong, Shop> loader = id -> db.load(id.get());
        AtomicLong reused = new AtomicLong(1);
        storeExpired(1);
        region.get(reused, loader);
        reused.set(2);
        rebuilds.runAll();

        assertThat(region.get(new AtomicLong(1), loader)).isEqualTo(new Shop(1, "old"));
        assertThat(db.loadedIds).containsExactly(1L);
    }

    @Test
    void anIdChangedWhileItsRebuildRunsPutsNoOtherRowInItsKey() {
        CacheRegion<AtomicLong, Shop> region = byMutableId();
        AtomicLong reused = new AtomicLong(1);
        storeExpired(1);
        region.get(reused, id -> db.load(gate.passWith(id).get()));
        Call<Integer> rebuild = start(rebuilds::runAll);
        gate.awaitArrivals(1);
        reused.set(2);
        gate.open();
        rebuild.result();

        assertThat(region.get(new AtomicLong(1), id -> db.load(id.get()))).isEqualTo(new Shop(1, "old"));
    }

    @Test
    void idsThatPrintAlikeHaveKeysOfTheirOwn() {
        CacheRegion<Object, Integer> region = client().region(SHOP, Integer.class);
        List<Object> ids = List.of(
                new Search(null, 1),
                new Search("null", 1),
                new Search("a, filter=b", "c"),
                new Search("a", "b, filter=c"),
                List.of("a", "b"),
                List.of("a, b"),
                List.of(),
                List.of(""),
                List.of(List.of("a]"), List.of("b")),
                List.of(List.of("a]]", "[b")),
                new TreeMap<>(Map.of("a=b", "c")),
                new TreeMap<>(Map.of("a", "b=c")));

        for (int pass = 0; pass < 2; pass++) {
            assertThat(ids)
                    .allSatisfy(id -> assertThat(region.get(id, ids::indexOf)).isEqualTo(ids.indexOf(id)));
        }
        assertThat(region.getAll(ids, OnRedis::never).values())
                .doesNotHaveDuplicates()
                .hasSameSizeAs(ids);
        assertThat(keys(SHOP + "*")).contains(SHOP + "Search[city=null, filter=1]", SHOP + "[a, b]", SHOP + "{a=b=c}");
    }
}
