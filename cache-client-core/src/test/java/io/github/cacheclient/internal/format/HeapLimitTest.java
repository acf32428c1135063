package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static io.github.cacheclient.internal.format.Forgeries.forged;
import static io.github.cacheclient.internal.format.Forgeries.readOrMiss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.ThreadMXBean;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** An entry of any content takes bounded heap and time to read. */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete", "UnnecessaryStringBuilder"})
class HeapLimitTest {

    /** The bound that the manual states. */
    private static final long MAX_ALLOCATED = 192L << 20;

    private static final StoredFormats HUTOOL = new StoredFormats(CacheCodec.hutool());

    public static class Wide {
        public long a,
                b,
                c,
                d,
                e,
                f,
                g,
                h,
                i,
                j,
                k,
                l,
                m,
                n,
                o,
                p,
                q,
                r,
                s,
                t,
                u,
                v,
                w,
                x,
                y,
                z,
                aa,
                ab,
                ac,
                ad,
                ae,
                af;
    }

    public static class Empty {}

    /** Makes an entry that holds a given number of one kind of value. */
    private record Flood(String name, StoredFormat<?> format, IntFunction<byte[]> entry) {

        /** Returns whether the entry is a hit. */
        boolean readWithinTheBound(byte[] content) {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long before = threads.getCurrentThreadAllocatedBytes();
            Object value = readOrMiss(format, content);
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertThat(allocated)
                    .as("bytes allocated for an entry of %d", content.length)
                    .isLessThan(MAX_ALLOCATED);
            return value != null;
        }
    }

    private static Flood text(StoredFormats formats, Type type, String element) {
        return new Flood(
                (formats == HUTOOL ? "Hutool " : "JSON ") + element + " as " + type.getTypeName(),
                formats.of(type),
                count -> bytes("[" + (element + ",").repeat(count) + element + "]"));
    }

    private static Flood binary(String name, IntFunction<Object> element) {
        return new Flood("binary " + name, TYPES.of(Object.class), count -> forged(list(count, element)));
    }

    private static List<Object> list(int count, IntFunction<Object> element) {
        return IntStream.range(0, count).mapToObj(element).collect(Collectors.toCollection(ArrayList::new));
    }

    private static Stream<Flood> textFloods(StoredFormats formats) {
        return Stream.of(
                text(formats, Wide[].class, "{}"),
                text(formats, Object.class, "{}"),
                text(formats, Object.class, "[0]"),
                text(formats, Object.class, "{\"a\":0}"),
                text(formats, Object.class, "\"a\""));
    }

    @TestFactory
    Stream<DynamicTest> textThatFillsAnEntryWithTinyValuesIsAMissThatAllocatesLittle() {
        return Stream.concat(textFloods(TYPES), textFloods(HUTOOL))
                .map(flood -> dynamicTest(flood.name, () -> {
                    assertThat(flood.readWithinTheBound(flood.entry.apply(1_000)))
                            .isTrue();
                    int elementBytes = flood.entry.apply(1).length - flood.entry.apply(0).length;
                    assertThat(flood.readWithinTheBound(flood.entry.apply(16_000_000 / elementBytes)))
                            .isFalse();
                }));
    }

    @Test
    void textCannotClaimHeapForAnyNumberOfFieldsThatItLeavesOut() {
        for (StoredFormats formats : List.of(TYPES, HUTOOL)) {
            Flood flood = text(formats, Wide[].class, "{}");
            assertThat(flood.readWithinTheBound(flood.entry.apply(500_000))).isFalse();
        }
    }

    @Test
    void binaryThatHoldsMillionsOfTinyValuesIsAMissThatAllocatesLittle() {
        Flood flood = binary("text", unused -> "");

        assertThat(flood.readWithinTheBound(flood.entry.apply(1_000))).isTrue();
        assertThat(flood.readWithinTheBound(forged(new ArrayList<>(Collections.nCopies(5_000_000, "")))))
                .isFalse();
    }

    @Tag("soak")
    @TestFactory
    Stream<DynamicTest> theLargestEntryOfEachKindThatIsAHitStaysWithinTheBound() {
        TYPES.of(Object.class).write(List.of(new Empty(), new Wide()));
        Stream<Flood> others = Stream.of(
                text(TYPES, Object.class, "0.5"),
                text(TYPES, BigDecimal[].class, "1"),
                text(TYPES, generic(List.class, generic(Set.class, Long.class)), "[1]"),
                text(TYPES, JsonNode.class, "{\"a\":[]}"),
                binary("text", unused -> "a"),
                binary("numbers", i -> 200 + i),
                binary("decimals", i -> new BigDecimal(BigInteger.valueOf(200), 1)),
                binary("big integers", i -> BigInteger.valueOf(200)),
                binary("times", i -> LocalDateTime.of(2000, 1, 1, 1, 1)),
                binary("dates", Date::new),
                binary("URIs", i -> URI.create("a")),
                binary("builders", i -> new StringBuilder()),
                binary("arrays", i -> new byte[0]),
                binary("lists", i -> new ArrayList<>(List.of(1))),
                binary("deques", i -> new ArrayDeque<>()),
                binary("sets", i -> new LinkedHashSet<>(List.of(1))),
                binary("maps", i -> new LinkedHashMap<>(Map.of(1, 1))),
                binary("concurrent maps", i -> new ConcurrentHashMap<>(Map.of(1, 1))),
                binary("empty beans", i -> new Empty()),
                binary("wide beans", i -> new Wide()),
                new Flood(
                        "binary set",
                        TYPES.of(Object.class),
                        count -> forged(new LinkedHashSet<>(list(count, i -> "" + i)))),
                new Flood(
                        "binary linked list",
                        TYPES.of(Object.class),
                        count -> forged(new LinkedList<>(list(count, i -> "a")))));
        return Stream.concat(textFloods(TYPES), others)
                .map(flood -> dynamicTest(flood.name, () -> {
                    int count = 20_000;
                    while (flood.readWithinTheBound(flood.entry.apply(count))) {
                        count += count / 3;
                    }
                    assertThat(count).isGreaterThan(20_000);
                }));
    }

    @Tag("soak")
    @Test
    void fortyThousandRowsAMillionIdsAndAnArrayThatFillsTheEntryAreCached() {
        for (ValueFormat form : List.of(ValueFormat.JSON, ValueFormat.BINARY)) {
            assertThat(roundTrip(form, generic(List.class, Shop.class), list(40_000, i -> shop(i))))
                    .hasSize(40_000);
            assertThat(roundTrip(form, generic(List.class, Integer.class), list(1_000_000, i -> i)))
                    .hasSize(1_000_000);
        }
        assertThat(roundTrip(int[].class, new int[4_000_000])).hasSize(4_000_000);
    }

    @Test
    void aWriteIsHeldToTheSameLimit() {
        List<Boolean> flags = Collections.nCopies(2_200_000, true);
        for (ValueFormat form : List.of(ValueFormat.JSON, ValueFormat.BINARY)) {
            assertThatThrownBy(() -> TYPES.of(generic(List.class, Boolean.class))
                            .in(form)
                            .write(flags))
                    .hasMessageContaining("a million values. Cache it in smaller pieces");
        }
    }

    @Test
    void aLargeArrayOfPrimitivesCountsAsOneValue() {
        assertThat(roundTrip(ValueFormat.BINARY, byte[].class, new byte[10_000_000]))
                .hasSize(10_000_000);
    }

    @Test
    void aNumberThatTakesQuadraticTimeToParseIsAMiss() {
        StoredFormat<BigInteger> format = TYPES.of(BigInteger.class);

        assertThat(readOrMiss(format, bytes("9".repeat(900)))).isNotNull();
        assertThatThrownBy(() -> format.read(bytes("9".repeat(20_000)), false)).hasMessageContaining("digits in a row");
        assertThat(roundTrip(String.class, "9".repeat(20_000))).hasSize(20_000);
    }

    record Pair(Object left, Object right) {}

    @TestFactory
    Stream<DynamicTest> aKeyWhoseHashCodeTakesExponentialTimeIsAMiss() {
        TYPES.of(Object.class).write(new Pair(1, 2));
        Map<String, UnaryOperator<Object>> doublings = Map.of(
                "lists", part -> new ArrayList<>(List.of(part, part)),
                "maps", part -> new HashMap<>(Map.of("a", part, "b", part)),
                "records", part -> new Pair(part, part));
        return doublings.entrySet().stream()
                .map(doubling -> dynamicTest(doubling.getKey(), () -> {
                    StoredFormat<Object> format = TYPES.of(Object.class);
                    assertThat(readOrMiss(format, keyedBy(3, doubling.getValue())))
                            .isNotNull();
                    // This is past the limit, and yet few enough levels for a reader that lacks it to finish and fail.
                    assertThatThrownBy(() -> format.read(keyedBy(26, doubling.getValue()), false))
                            .hasMessageContaining("too many times");
                }));
    }

    @Test
    void aContainerThatGrowsAfterItsFirstReferenceIsChargedInFull() {
        List<Object> growing = list(100, i -> i);
        growing.add(growing);
        growing.addAll(list(20_000, i -> i));
        List<Object> value = new ArrayList<>(Collections.nCopies(20_000, growing));

        assertThatThrownBy(() -> TYPES.of(Object.class).read(forged(value), false))
                .hasMessageContaining("too many times");
    }

    public static class CountedList extends ArrayList<Integer> {
        private static final long serialVersionUID = 1L;
        static int walks;

        @Override
        public Iterator<Integer> iterator() {
            walks++;
            return super.iterator();
        }
    }

    @Test
    void aContainerThatManyRowsShareIsWalkedOnceInARead() {
        CountedList shared = new CountedList();
        IntStream.range(0, 100).forEach(shared::add);
        StoredFormat<List<Object>> format = TYPES.of(generic(List.class, Pair.class));
        byte[] content = format.in(ValueFormat.BINARY).write(list(50, i -> new Pair(i, shared)));

        CountedList.walks = 0;
        assertThat(format.read(content, false).value()).hasSize(50);
        assertThat(CountedList.walks).isOne();
    }

    /** The key is given its content after the map has hashed it. */
    private static byte[] keyedBy(int levels, UnaryOperator<Object> doubling) {
        List<Object> key = new ArrayList<>();
        Map<Object, Object> map = new ConcurrentHashMap<>(Map.of(key, 1));
        key.add(Stream.iterate("leaf", doubling).skip(levels).findFirst().orElseThrow());
        return forged(map);
    }
}
