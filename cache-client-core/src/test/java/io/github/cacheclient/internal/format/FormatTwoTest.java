package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.cacheclient.ValueFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Currency;
import java.util.Date;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The entries in {@code format-2.properties} are in people's Redis, so they must open in every later release, on every
 * JDK and with every version of Fory. The names and fields of the classes here are part of them, and do not change.
 */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete", "ArrayRecordComponent", "serial"})
class FormatTwoTest {
    enum Size {
        SMALL,
        LARGE
    }

    public static class Row {
        public long id = 3;
        public String name = "面馆 3";
        public Double rating;
        public Size size = Size.LARGE;
        public BigDecimal price = new BigDecimal("12.50");
        public LocalDateTime opened = LocalDateTime.of(2021, 6, 1, 8, 30, 15, 1);
        public List<String> tags = List.of("tea");
    }

    record Tier(String name) {
        static final Tier GOLD = new Tier("gold");
    }

    record Kinds(
            int[] counts,
            Row[] rows,
            Optional<Long> some,
            Set<Size> sizes,
            Map<Long, Row> byId,
            Tier constant,
            Tier other) {}

    static class Parent {
        String name = "parent";
        List<Parent> children = new ArrayList<>();
        Parent parent;
    }

    record Ring(String name, List<Ring> next) {}

    static class Packed implements Serializable {
        transient String content = "packed";

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeUTF(content);
        }

        private void readObject(ObjectInputStream in) throws IOException {
            content = in.readUTF();
        }
    }

    private record Golden(String name, ValueFormat form, Type type, Object value, long expireAt, long generation) {
        Golden(String name, ValueFormat form, Type type, Object value) {
            this(name, form, type, value, Stored.NEVER, 0);
        }
    }

    private static Stream<Golden> values() {
        Kinds kinds = new Kinds(
                new int[] {1, -2},
                new Row[] {new Row(), null},
                Optional.of(5L),
                Set.of(Size.SMALL),
                Map.of(1L, new Row()),
                Tier.GOLD,
                new Tier("tin"));
        Parent parent = new Parent();
        parent.children.add(new Parent());
        parent.children.get(0).parent = parent;
        Ring ring = new Ring("only", new ArrayList<>());
        ring.next().add(ring);
        ZonedDateTime zoned = ZonedDateTime.parse("2024-11-03T01:30-05:00[America/New_York]");
        List<Object> scalars = List.of(
                true,
                (byte) 1,
                (short) 2,
                'c',
                3,
                1L << 40,
                0.5f,
                0.25,
                "text",
                "mostly plain text, and 茶",
                BigInteger.TEN.pow(30),
                new byte[] {1},
                new UUID(1, 2),
                URI.create("urn:a:b"),
                Locale.CHINA,
                Currency.getInstance("CNY"),
                new Date(1),
                new Timestamp(2),
                new java.sql.Date(3),
                zoned,
                zoned.toInstant(),
                zoned.toOffsetDateTime(),
                zoned.toLocalDate(),
                zoned.toLocalTime(),
                zoned.getZone(),
                Duration.ofNanos(7),
                new LinkedList<>(List.of(1)),
                new TreeSet<>(List.of(2, 1)),
                new TreeMap<>(Map.of("a", 1)),
                new ConcurrentHashMap<>(Map.of("b", 2)));
        return Stream.concat(
                Stream.of(ValueFormat.JSON, ValueFormat.BINARY)
                        .flatMap(form -> Stream.of(
                                new Golden("row", form, Row.class, new Row()),
                                new Golden("expiring", form, Row.class, new Row(), 1_700_000_000_000L, 0),
                                new Golden("generation", form, Row.class, new Row(), Stored.NEVER, 7),
                                new Golden("number", form, Long.class, 1999L),
                                new Golden("list", form, generic(List.class, Row.class), List.of(new Row(), new Row())),
                                new Golden("kinds", form, Kinds.class, kinds))),
                Stream.of(
                        new Golden("cycle", ValueFormat.BINARY, Parent.class, parent),
                        new Golden("flat", ValueFormat.BINARY, Ring.class, ring),
                        new Golden("buffer", ValueFormat.BINARY, ByteBuffer.class, ByteBuffer.wrap(new byte[] {1, 2})),
                        new Golden("packed", ValueFormat.BINARY, Packed.class, new Packed()),
                        new Golden("scalars", ValueFormat.BINARY, List.class, scalars)));
    }

    @TestFactory
    Stream<DynamicTest> eachEntryOpensOnANewInstanceAndIsStillWhatWeWrite() throws IOException {
        Properties entries = new Properties();
        try (InputStream in = FormatTwoTest.class.getResourceAsStream("/format-2.properties")) {
            entries.load(in);
        }
        StoredFormats reader = instance();
        return values().map(golden -> dynamicTest(golden.form + "." + golden.name, () -> {
            byte[] written = TYPES.of(golden.type)
                    .in(golden.form)
                    .at(golden.generation)
                    .writeExpiring(golden.value, golden.expireAt);
            String entry = entries.getProperty(golden.form + "." + golden.name);
            byte[] content = golden.form == ValueFormat.JSON
                    ? bytes(entry)
                    : Base64.getDecoder().decode(entry);

            Stored<Object> stored = reader.of(golden.type).at(golden.generation).read(content, false);

            assertSame(stored.value(), golden.value);
            assertThat(stored.expireAt()).isEqualTo(golden.expireAt);
            assertThat(written).isEqualTo(content);
        }));
    }

    @Test
    void anAbsenceInAGenerationIsFixedText() {
        assertThat(text(TYPES.of(Row.class).at(7).absence())).isEqualTo("!none1:63cbe1e459320dd7");
    }
}
