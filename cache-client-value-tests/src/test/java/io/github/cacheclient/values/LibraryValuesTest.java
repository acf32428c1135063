package io.github.cacheclient.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import cn.hutool.core.date.DateTime;
import cn.hutool.json.JSONObject;
import cn.hutool.json.JSONUtil;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.protobuf.ByteString;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import java.math.BigDecimal;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.javamoney.moneta.FastMoney;
import org.joda.money.CurrencyUnit;
import org.joda.money.Money;
import org.joda.time.DateTimeZone;
import org.joda.time.LocalDate;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ParameterizedTypeReference;
import tools.jackson.databind.json.JsonMapper;

@SuppressWarnings("JavaUtilDate")
class LibraryValuesTest extends TwoInstances {
    record Shop(long id, String name) {}

    /** It has no equals. */
    static class Row {
        long id = 7;
    }

    @TestFactory
    Stream<DynamicTest> aValueComesBackEqualWhereItsOwnClassIsDeclared() {
        Shop shop = new Shop(1, "tea");
        return Stream.of(
                equal(ImmutableList.class, () -> ImmutableList.of(shop, shop)),
                equal(ImmutableList.class, ImmutableList::of),
                equal(ImmutableSet.class, () -> ImmutableSet.of(shop)),
                equal(ImmutableSortedSet.class, () -> ImmutableSortedSet.of("b", "a")),
                equal(ImmutableMap.class, () -> ImmutableMap.of("a", shop, "b", List.of(shop))),
                equal(Multimap.class, () -> ImmutableListMultimap.of("a", shop, "a", shop)),
                equal(Multimap.class, () -> HashMultimap.create(ImmutableListMultimap.of("a", shop))),
                equal(HashMultiset.class, () -> HashMultiset.create(List.of("a", "a", "b"))),
                equal(HashBiMap.class, () -> HashBiMap.create(Map.of("a", 1))),
                equal(HashBasedTable.class, () -> HashBasedTable.create(ImmutableTable.of(1, "a", shop))),
                equal(Range.class, () -> Range.atLeast(3)),
                equal(List.class, () -> Lists.transform(List.of(1, 2), id -> new Shop(id, "tea"))),
                equal(
                        org.joda.time.DateTime.class,
                        () -> new org.joda.time.DateTime(5, DateTimeZone.forID("Asia/Shanghai"))),
                equal(org.joda.time.DateTime.class, () -> new org.joda.time.DateTime(5, DateTimeZone.UTC)),
                equal(LocalDate.class, () -> new LocalDate(2024, 2, 29)),
                equal(Money.class, () -> Money.of(CurrencyUnit.EUR, new BigDecimal("19.99"))),
                equal(Object.class, () -> Money.of(CurrencyUnit.of("CNY"), new BigDecimal("19.99"))),
                equal(Object.class, () -> org.javamoney.moneta.Money.of(new BigDecimal("19.99"), "EUR")),
                equal(FastMoney.class, () -> FastMoney.of(5, "CNY")),
                equal(Date.class, () -> new DateTime(5_000L)),
                equal(JSONObject.class, () -> JSONUtil.parseObj("{\"a\":[1,{\"b\":null}]}")),
                equal(tools.jackson.databind.JsonNode.class, () -> new JsonMapper().readTree("{\"a\":[1,2.5,null]}")),
                equal(
                        Struct.class,
                        () -> Struct.newBuilder()
                                .putFields(
                                        "a",
                                        Value.newBuilder().setStringValue("b").build())
                                .build()),
                equal(Object.class, Timestamp::getDefaultInstance),
                equal(ByteString.class, () -> ByteString.copyFromUtf8("tea")),
                equal(Object.class, () -> new GregorianCalendar(2024, Calendar.MARCH, 5)),
                equal(Object.class, () -> TimeZone.getTimeZone("Asia/Shanghai")),
                equal(List.class, () -> List.copyOf(Map.of("a", shop).entrySet())));
    }

    private static DynamicTest equal(Class<?> declared, Supplier<Object> loader) {
        Object value = loader.get();
        return dynamicTest(
                value.getClass().getName(),
                () -> assertThat(hits(ParameterizedTypeReference.forType(declared), loader))
                        .allSatisfy(hit -> assertThat(hit)
                                .isEqualTo(value)
                                .isInstanceOf(value instanceof Date ? value.getClass() : declared)));
    }

    @Test
    void aMultimapOfBeansWithNoEqualsComesBack() {
        assertThat(hits(
                        new ParameterizedTypeReference<Multimap<String, Row>>() {},
                        () -> ArrayListMultimap.create(ImmutableListMultimap.of("a", new Row()))))
                .allSatisfy(rows ->
                        assertThat(rows.get("a")).extracting(row -> row.id).containsExactly(7L));
    }

    @Test
    void aProtobufMessageDoesNotBringItsMemoizedHash() {
        Supplier<Timestamp> loader = () -> {
            Timestamp message = Timestamp.newBuilder().setSeconds(5).build();
            assertThat(new HashSet<>(List.of(message))).hasSize(1);
            return message;
        };

        assertThat(hits(new ParameterizedTypeReference<Timestamp>() {}, loader))
                .allSatisfy(hit -> assertThat(hit)
                        .hasFieldOrPropertyWithValue("memoizedHashCode", 0)
                        .isEqualTo(loader.get()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto:set:", "binary:set:"})
    void aGuavaContainerFromSetIsAHitThroughItsOwnClass(String prefix) {
        Shop shop = new Shop(1, "tea");
        Map<ParameterizedTypeReference<?>, Object> values = Map.of(
                new ParameterizedTypeReference<ImmutableList<Shop>>() {}, ImmutableList.of(shop, shop),
                new ParameterizedTypeReference<ImmutableSet<Shop>>() {}, ImmutableSet.of(shop),
                new ParameterizedTypeReference<ImmutableMap<String, Shop>>() {}, ImmutableMap.of("a", shop),
                new ParameterizedTypeReference<HashBiMap<String, Long>>() {}, HashBiMap.create(Map.of("a", 1L)));

        values.forEach((type, value) -> {
            first().set(prefix + 1, value, 1, TimeUnit.MINUTES);

            assertThat((Object) first().region(prefix, type).getIfPresent(1))
                    .isEqualTo(value)
                    .hasSameClassAs(value);
            assertThat(first().region(prefix, new ParameterizedTypeReference<ImmutableList<Row>>() {})
                            .getIfPresent(1))
                    .isNull();
        });
    }
}
