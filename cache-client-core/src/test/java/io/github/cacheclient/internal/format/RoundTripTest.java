package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.NullSerializer;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Box;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import io.github.cacheclient.internal.format.Fixtures.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Currency;
import java.util.Date;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A value behaves the same in both forms. */
@ParameterizedClass
@EnumSource(
        value = ValueFormat.class,
        names = {"JSON", "BINARY"})
@SuppressWarnings({"UnusedVariable", "JavaUtilDate", "JdkObsolete", "HidingField", "ReferenceEquality"})
class RoundTripTest {
    @Parameter
    ValueFormat form;

    private <V> V roundTrip(Type declared, V value) {
        return Fixtures.roundTrip(form, declared, value);
    }

    record Point(int x, List<String> tags, Optional<Shop> nearest) {
        Point {
            tags = List.copyOf(tags);
        }
    }

    static class Defaults {
        String city = "Hangzhou";
        List<String> tags = new ArrayList<>(List.of("new"));
        Optional<String> note = Optional.empty();
        int stock = 5;
    }

    static final class Money {
        private final long cents;

        Money(String amount) {
            this.cents = new BigDecimal(amount).movePointRight(2).longValueExact();
        }
    }

    static class Base {
        Long id = 1L;
    }

    static class Shadowing extends Base {
        String id = "own";
    }

    static class Tree<T extends Tree<T>> {
        T first;
        List<T> children = new ArrayList<>();
    }

    static class Menu extends Tree<Menu> {
        String title;
    }

    enum Level {
        @JsonProperty("lo")
        LOW;

        @JsonValue
        int code() {
            return 7;
        }

        @JsonCreator
        static Level of(int code) {
            return code == 7 ? LOW : null;
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    @JsonIgnoreProperties("hidden")
    static class ForHttp {
        @JsonIgnore
        String password = "p";

        @JsonFormat(pattern = "yyyy-MM-dd")
        LocalDateTime at = LocalDateTime.of(2020, 1, 2, 3, 4, 5, 6);

        @JsonSerialize(using = NullSerializer.class)
        String phone = "13800000000";

        @JsonProperty("shop_name")
        String name = "n";

        String hidden = "h";
        Level level = Level.LOW;

        public String getPhone() {
            throw new AssertionError();
        }
    }

    static final class Created {
        @JsonProperty("full_name")
        private final String name;

        private final transient int length;

        @JsonCreator
        Created(@JsonProperty("full_name") String fullName) {
            this.name = fullName;
            this.length = fullName.length();
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Card.class, name = "card"),
        @JsonSubTypes.Type(value = Cash.class, name = "cash")
    })
    interface Payment {}

    record Card(String number, BigDecimal fee) implements Payment {}

    record Cash() implements Payment {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.EXISTING_PROPERTY, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Cat.class, name = "cat"))
    abstract static class Pet {
        String kind;
    }

    static class Cat extends Pet {
        int lives = 9;
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
    @JsonSubTypes({@JsonSubTypes.Type(Circle.class), @JsonSubTypes.Type(Square.class)})
    interface Figure {}

    record Circle(int radius) implements Figure {}

    static class Square implements Figure {
        private int side = 2;
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    sealed interface Outcome {}

    record Won(int points) implements Outcome {}

    record Lost() implements Outcome {}

    static class TypedFields {
        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.EXTERNAL_PROPERTY)
        @JsonSubTypes(@JsonSubTypes.Type(value = Shadowing.class, name = "s"))
        Base one = new Shadowing();

        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
        @JsonSubTypes(@JsonSubTypes.Type(value = Shadowing.class, name = "s"))
        List<Base> many = List.of(new Shadowing());
    }

    static class Guarded {
        transient String secret = "initial";
        InputStream neverSet;
    }

    public static class Reply {
        public String data = "d";
        public Throwable error;
        public List<IllegalStateException> warnings = List.of();
        public Thread worker;
        public Method origin;
    }

    @TestFactory
    Stream<DynamicTest> singleValuesComeBackEqualAloneAndInAField() {
        return Stream.<Object>of(
                        "",
                        " ",
                        "null",
                        "!lease:a:1",
                        "引号\"\\😀\u0000\ud800",
                        '中',
                        true,
                        (byte) -1,
                        (short) 2,
                        3,
                        Long.MIN_VALUE,
                        0.1f,
                        Float.NaN,
                        -0.0,
                        Double.NaN,
                        Double.NEGATIVE_INFINITY,
                        Double.MIN_VALUE,
                        new BigDecimal("10.00"),
                        new BigDecimal("1E+3"),
                        new BigDecimal("0.000"),
                        new BigDecimal("0.1234567890123456789012345678901234567890"),
                        BigInteger.TEN.pow(40),
                        new UUID(3, 4),
                        URI.create("https://example.com/a?b=c"),
                        Locale.SIMPLIFIED_CHINESE,
                        Locale.forLanguageTag("zh-Hant-TW"),
                        Currency.getInstance("CNY"),
                        Status.OPEN,
                        Status.CLOSED,
                        DayOfWeek.MONDAY,
                        Month.MARCH,
                        LocalDateTime.of(2024, 3, 10, 2, 30, 0, 1),
                        LocalDateTime.MIN,
                        LocalDateTime.MAX,
                        LocalDate.MIN,
                        LocalTime.MAX,
                        Instant.MIN,
                        Instant.MAX,
                        Instant.EPOCH,
                        OffsetDateTime.MAX,
                        OffsetDateTime.parse("1900-01-01T00:00+08:05:43"),
                        OffsetTime.MIN,
                        ZonedDateTime.parse("2024-11-03T01:30-05:00[America/New_York]"),
                        Duration.ofNanos(-1),
                        Period.of(1, -2, 3),
                        Year.of(5),
                        YearMonth.of(2024, 2),
                        MonthDay.of(2, 29),
                        ZoneId.of("Asia/Shanghai"),
                        ZoneOffset.UTC,
                        new Date(-5),
                        new java.sql.Date(86_400_001),
                        new Time(1234),
                        Timestamp.from(Instant.ofEpochSecond(-7, 123_456_789)))
                .map(value -> dynamicTest(value.getClass().getName(), () -> {
                    Class<?> type = value instanceof Status
                            ? Status.class
                            : value instanceof ZoneId ? ZoneId.class : value.getClass();
                    assertThat(roundTrip(type, value)).isEqualTo(value);
                    assertThat(roundTrip(generic(Box.class, type), new Box<>(value)).content)
                            .isEqualTo(value);
                }));
    }

    @TestFactory
    Stream<DynamicTest> structuresComeBackTheSameAloneAndInAField() {
        Menu menu = new Menu();
        menu.first = new Menu();
        menu.first.title = "first";
        menu.first.children.add(new Menu());
        menu.children.add(menu.first);
        Cat cat = new Cat();
        cat.kind = "cat";
        return Stream.of(
                same(
                        generic(List.class, Shop.class),
                        Stream.of(shop(1), null, shop(2)).toList()),
                same(generic(List.class, Shop.class), List.of()),
                same(generic(Set.class, Long.class), Set.of(1L, 2L, 3L)),
                same(generic(SortedSet.class, String.class), new TreeSet<>(Set.of("b", "a"))),
                same(generic(Deque.class, Long.class), new LinkedList<>(List.of(2L, 1L))),
                same(generic(EnumSet.class, Status.class), EnumSet.of(Status.CLOSED)),
                same(generic(Map.class, Long.class, Shop.class), Map.of(1L, shop(1), 2L, shop(2))),
                same(generic(Map.class, Status.class, Long.class), new EnumMap<>(Map.of(Status.CLOSED, 1L))),
                same(generic(Map.class, LocalDate.class, Long.class), Map.of(LocalDate.of(2020, 2, 29), 1L)),
                same(generic(Map.class, String.class, Long.class), Map.of("😀", 1L, "", 2L, "中", 3L)),
                same(
                        generic(ConcurrentHashMap.class, Long.class, Shop.class),
                        new ConcurrentHashMap<>(Map.of(1L, shop(1)))),
                same(
                        generic(Map.class, String.class, Object.class),
                        Map.of("a", 1, "b", List.of("x", 0.5, true), "c", 1L << 40)),
                same(generic(Optional.class, Shop.class), Optional.of(shop(1))),
                same(generic(Optional.class, Shop.class), Optional.empty()),
                same(byte[].class, new byte[] {1, -2}),
                same(char[].class, new char[] {'a'}),
                same(Shop[][].class, new Shop[][] {{shop(1), null}, {}}),
                same(AtomicLong.class, new AtomicLong(4)),
                same(Point.class, new Point(1, List.of("a"), Optional.of(shop(1)))),
                same(Money.class, new Money("19.90")),
                same(Menu.class, menu),
                same(Reply.class, new Reply()),
                same(Payment.class, new Card("1", new BigDecimal("0.10"))),
                same(generic(List.class, Payment.class), List.of(new Cash(), new Card("1", null))),
                same(generic(Optional.class, Payment.class), Optional.of(new Cash())),
                same(Pet.class, cat),
                same(generic(List.class, Outcome.class), List.of(new Won(3), new Lost())),
                same(generic(List.class, Figure.class), List.of(new Circle(1), new Square())),
                same(TypedFields.class, new TypedFields()));
    }

    private DynamicTest same(Type type, Object value) {
        return dynamicTest(type.getTypeName(), () -> {
            assertSame(roundTrip(type, value), value);
            assertSame(roundTrip(generic(Box.class, type), new Box<>(value)).content, value);
        });
    }

    @Test
    void aFieldInitialiserDoesNotReplaceNullOrZero() {
        Defaults cleared = new Defaults();
        cleared.city = null;
        cleared.tags = null;
        cleared.note = null;
        cleared.stock = 0;
        assertSame(roundTrip(Defaults.class, cleared), cleared);
    }

    @Test
    void aShadowedFieldKeepsBothValues() {
        Shadowing value = new Shadowing();
        value.id = "changed";
        ((Base) value).id = 2L;
        Shadowing back = roundTrip(Shadowing.class, value);
        assertThat(back.id).isEqualTo("changed");
        assertThat(((Base) back).id).isEqualTo(2L);
    }

    @Test
    void annotationsForHttpDropAndAlterNothing() {
        assertThat(text(TYPES.of(ForHttp.class).write(new ForHttp())))
                .isEqualTo("{\"password\":\"p\",\"at\":\"2020-01-02T03:04:05.000000006\",\"phone\":\"13800000000\","
                        + "\"name\":\"n\",\"hidden\":\"h\",\"level\":\"LOW\"}");
        assertSame(roundTrip(ForHttp.class, new ForHttp()), new ForHttp());
    }

    @Test
    void aJsonCreatorRuns() {
        assertThat(roundTrip(Created.class, new Created("four")).length).isEqualTo(4);
    }

    @Test
    void aTransientFieldStaysOutOfRedis() {
        Guarded value = new Guarded();
        value.secret = "hunter2";
        assertThat(text(TYPES.of(Guarded.class).write(value))).isEqualTo("{\"neverSet\":null}");
        assertThat(text(TYPES.of(Guarded.class).in(form).write(value))).doesNotContain("hunter2");
        assertThat(roundTrip(Guarded.class, value).secret).isEqualTo("initial");
    }

    @Test
    void aDateFieldKeepsTheSubclassThatJdbcPutInIt() {
        for (Date date : List.of(new Date(5), new Timestamp(5), new java.sql.Date(5), new Time(5))) {
            Date back = roundTrip(generic(Box.class, Date.class), new Box<>(date)).content;
            assertThat(back).hasSameClassAs(date).isEqualTo(date);
        }
    }

    @Test
    void setsAndMapsKeepTheirOrder() {
        Set<String> set = new LinkedHashSet<>(List.of("z", "a", "m"));
        assertThat(roundTrip(generic(Set.class, String.class), set)).containsExactly("z", "a", "m");
        assertThat(roundTrip(generic(HashSet.class, String.class), set)).containsExactly("z", "a", "m");
        Map<String, Long> map = new LinkedHashMap<>();
        set.forEach(key -> map.put(key, 1L));
        assertThat(roundTrip(generic(HashMap.class, String.class, Long.class), map)
                        .keySet())
                .containsExactly("z", "a", "m");
    }

    @Test
    void containersComeBackPlainAndChangeable() {
        Box<Map<String, List<Set<Long>>>> box = new Box<>(Map.of("a", List.of(Set.of(1L))));
        Type type = generic(
                Box.class, generic(Map.class, String.class, generic(List.class, generic(Set.class, Long.class))));

        Map<String, List<Set<Long>>> back = roundTrip(type, box).content;

        assertThat(back).isExactlyInstanceOf(LinkedHashMap.class);
        assertThat(back.get("a")).isExactlyInstanceOf(ArrayList.class);
        assertThat(back.get("a").get(0)).isExactlyInstanceOf(LinkedHashSet.class);
        assertThat(box.content.get("a")).isNotInstanceOf(ArrayList.class);
    }

    static final class Tier {
        static final Tier GOLD = new Tier("gold");

        String name;
        List<String> perks = List.of("lounge");

        Tier(String name) {
            this.name = name;
        }
    }

    record Amount(long cents) {
        static final Amount ZERO = new Amount(0);
    }

    record Account(Tier tier, Tier other, List<Amount> amounts) {}

    @Test
    void aConstantComesBackAsItselfFromBothTiersAndItsEqualDoesNot() {
        Account account = new Account(Tier.GOLD, new Tier("gold"), List.of(Amount.ZERO, new Amount(0), Amount.ZERO));
        StoredFormat<Account> reader = instance().of(Account.class);
        Stored<Account> stored = reader.read(TYPES.of(Account.class).in(form).write(account), false);

        for (Account back :
                List.of(stored.value(), reader.copier(stored).source().get())) {
            assertSame(back, account);
            assertThat(back.tier()).isSameAs(Tier.GOLD);
            assertThat(back.other()).isNotSameAs(Tier.GOLD);
            assertThat(back.amounts().stream().map(amount -> amount == Amount.ZERO))
                    .containsExactly(true, false, true);
        }
        assertThat(roundTrip(Tier.class, Tier.GOLD)).isSameAs(Tier.GOLD);
    }

    @Test
    void aMapInDescendingOrderKeepsIt() {
        Map<Long, Long> newestFirst = new TreeMap<>(Map.of(1L, 1L, 2L, 2L)).descendingMap();
        assertThat(roundTrip(generic(Map.class, Long.class, Long.class), newestFirst)
                        .keySet())
                .containsExactly(2L, 1L);
    }

    @Test
    void columnValuesKeepTheirClassWhereOnlyObjectIsDeclared() {
        List<Object> columns = List.of(
                1,
                1L,
                1L << 40,
                (short) 1,
                (byte) 1,
                0.5f,
                0.5,
                'c',
                "text",
                true,
                BigInteger.ONE,
                new BigDecimal("1.10"),
                new UUID(1, 2),
                new Date(5),
                new Timestamp(5),
                new java.sql.Date(5),
                new Time(5),
                Instant.EPOCH,
                LocalDate.EPOCH,
                LocalTime.NOON,
                LocalDateTime.MAX,
                OffsetDateTime.MAX,
                ZonedDateTime.parse("2024-11-03T01:30-05:00[America/New_York]"),
                new byte[] {1});
        for (Object column : columns) {
            Map<String, Object> row = Map.of("column", column, "nested", List.of(Map.of("column", column), Map.of()));
            Map<String, Object> back = roundTrip(Map.class, row);
            assertThat(back.get("column")).hasSameClassAs(column).isEqualTo(column);
            assertSame(back, row);
            assertThat(roundTrip(Box.class, new Box<>(column)).content).isEqualTo(column);
            assertThat(roundTrip(generic(Box.class, Serializable.class), new Box<>(column)).content)
                    .isEqualTo(column);
        }
        assertThat(text(TYPES.of(List.class).write(List.of(1, 1L, 1L << 40))))
                .isEqualTo("[1,{\"@long\":1},1099511627776]");
    }

    @Test
    void aJacksonTreeComesBackEqual() throws IOException {
        JsonNode tree = new ObjectMapper().readTree("{\"a\":[1,2.5,null],\"b\":{}}");
        assertThat(roundTrip(JsonNode.class, tree)).isEqualTo(tree);
    }

    @TestFactory
    Stream<DynamicTest> aValueWithNoDeclaredTypeIsReadByATypedReader() {
        return Stream.of(
                undeclared(Shop.class, shop(1)),
                undeclared(Status.class, Status.CLOSED),
                undeclared(generic(List.class, Shop.class), List.of()),
                undeclared(generic(List.class, Shop.class), Arrays.asList(null, shop(1))),
                undeclared(generic(Set.class, Long.class), Set.of(1L)),
                undeclared(
                        generic(Map.class, Long.class, generic(List.class, Shop.class)),
                        Map.of(1L, List.of(), 2L, List.of(shop(2)))),
                undeclared(generic(Box.class, generic(List.class, Shop.class)), new Box<>(List.of(shop(1)))),
                undeclared(generic(List.class, Payment.class), List.of(new Cash(), new Card("1", null))),
                undeclared(generic(List.class, Payment.class), List.of(new Cash())),
                undeclared(generic(Optional.class, Shop.class), Optional.of(shop(1))));
    }

    private DynamicTest undeclared(Type reader, Object value) {
        return dynamicTest(reader.getTypeName(), () -> {
            byte[] content = TYPES.ofInstance(value).in(form).write(value);
            assertSame(TYPES.of(reader).read(content, false).value(), value);
        });
    }
}
