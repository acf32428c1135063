package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import io.github.cacheclient.internal.format.Fixtures.Status;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The literal texts here are format version 1. Entries like them are in people's Redis, so they do not change. */
@SuppressWarnings({"JavaUtilDate", "ArrayRecordComponent"})
class StoredFormatTest {
    private static final String SHOP =
            "{\"id\":3,\"name\":\"面馆 3\",\"rating\":null,\"price\":12.5,\"opened\":\"2021-06-01T08:30:15\"}";

    record Token(Shop data, Long expireTime) {}

    record Coupon(Long expireTime, String code) {}

    record Kinds(
            byte[] bytes,
            Optional<Long> some,
            Status status,
            Double nan,
            Instant at,
            Duration lasts,
            List<Date> dates) {}

    private final StoredFormat<Shop> shops = TYPES.of(Shop.class);

    @Test
    void aValueIsItsFieldsAndAnEnvelopeIsPutAroundThem() {
        assertThat(text(shops.write(shop(3)))).isEqualTo(SHOP);
        assertThat(text(shops.writeExpiring(shop(3), 99))).isEqualTo("{\"data\":" + SHOP + ",\"expireTime\":99}");
        assertSame(shops.read(bytes(SHOP), false).value(), shop(3));
        assertThat(shops.read(bytes(SHOP), true).expireAt()).isEqualTo(Stored.NEVER);
    }

    @Test
    void eachKindOfFieldHasAFixedText() {
        List<Date> dates = List.of(new Date(1), new Timestamp(2), new java.sql.Date(3), new Time(4));
        Kinds kinds = new Kinds(
                new byte[] {1, 2},
                Optional.of(5L),
                Status.CLOSED,
                Double.NaN,
                Instant.EPOCH,
                Duration.ofMinutes(5),
                dates);
        String golden =
                "{\"bytes\":\"AQI=\",\"some\":[5],\"status\":\"CLOSED\",\"nan\":\"NaN\",\"at\":\"1970-01-01T00:00:00Z\","
                        + "\"lasts\":\"PT5M\",\"dates\":[1,\"1970-01-01T00:00:00.002Z\",\"date:3\",\"time:4\"]}";
        assertThat(text(TYPES.of(Kinds.class).write(kinds))).isEqualTo(golden);
        assertSame(TYPES.of(Kinds.class).read(bytes(golden), false).value(), kinds);
    }

    @Test
    void textThatCouldBeTakenEitherWayIsMarkedWithWhitespace() {
        StoredFormat<Token> tokens = TYPES.of(Token.class);
        String plain = "{\"data\":null,\"expireTime\":7}";
        assertThat(text(tokens.write(new Token(null, 7L)))).isEqualTo(" " + plain);
        assertThat(text(tokens.writeExpiring(new Token(null, 7L), 9)))
                .isEqualTo("\t{\"data\":" + plain + ",\"expireTime\":9}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"data\":%s,\"expireTime\":99}",
                "{\"expireTime\":99,\"data\":%s}",
                "{\n  \"expireTime\" : 99,\n  \"data\" : %s\n}\n"
            })
    void anEnvelopeIsReadInAnyLayoutByAnyStrategy(String layout) {
        for (boolean expectEnvelope : List.of(true, false)) {
            Stored<Shop> stored = shops.read(bytes(layout.formatted(SHOP)), expectEnvelope);
            assertSame(stored.value(), shop(3));
            assertThat(stored.expireAt()).isEqualTo(99);
            assertThat(TYPES.of(Long.class)
                            .read(bytes(layout.formatted("12")), expectEnvelope)
                            .value())
                    .isEqualTo(12L);
            assertThat(TYPES.of(String.class)
                            .read(bytes(layout.formatted("\"a\"")), expectEnvelope)
                            .value())
                    .isEqualTo("a");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"expireTime\":99}", "{\"data\":null,\"expireTime\":99}"})
    void absenceIsTheEmptyStringOrAnEnvelopeWithoutData(String content) {
        assertThat(shops.read(bytes(content), false).value()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                " ",
                "\t",
                "oops",
                "7",
                "[]",
                "\"\"",
                "{\"id\":1",
                "{\"id\":1}x",
                "{\"id\":1.5}",
                "{\"id\":\"x\"}",
                "{\"other\":1}",
                "{\"opened\":\"2021-02-30T00:00\"}",
                "{\"data\":{\"id\":1}}",
                "{\"data\":{\"id\":1},\"expireTime\":\"2021-01-01T00:00\"}",
                "{\"data\":{\"id\":1},\"more\":1,\"expireTime\":5}",
                "{\"@class\":\"x\",\"data\":{\"id\":1},\"expireTime\":5}"
            })
    void anythingElseIsUndecodableAndNeverANullOrAnEmptyBean(String content) {
        assertThatThrownBy(() -> shops.read(bytes(content), false)).isInstanceOf(RuntimeException.class);
        assertThatThrownBy(() -> shops.read(bytes(content), true)).isInstanceOf(RuntimeException.class);
    }

    @Test
    void textWithNoMarkIgnoresUnknownMembersAndDefaultsMissingOnes() {
        record Newer(int stock, String name) {}
        assertThat(TYPES.of(Newer.class).read(bytes(SHOP), false).value()).isEqualTo(new Newer(0, "面馆 3"));
    }

    @Test
    void foreignTextOfALookalikeTypeIsReadOnlyWhereItsContentAndTheStrategyAgree() {
        StoredFormat<Token> tokens = TYPES.of(Token.class);
        String plain = "{\"data\":" + SHOP + ",\"expireTime\":7}";
        byte[] wrapped = bytes("{\"expireTime\":9,\"data\":" + plain + "}");
        assertSame(tokens.read(bytes(plain), false).value(), new Token(shop(3), 7L));
        assertSame(tokens.read(wrapped, true).value(), new Token(shop(3), 7L));
        assertThatThrownBy(() -> tokens.read(bytes(plain), true)).hasMessageContaining("a value or an envelope");
        assertThatThrownBy(() -> tokens.read(wrapped, false)).hasMessageContaining("a value or an envelope");
    }

    @Test
    void aTypeWithItsOwnExpireTimeIsNotFilledFromAnEnvelope() {
        StoredFormat<Coupon> coupons = TYPES.of(Coupon.class);
        String coupon = "{\"expireTime\":7,\"code\":\"a\"}";
        assertThat(coupons.read(bytes(coupon), true).value()).isEqualTo(new Coupon(7L, "a"));
        assertThat(coupons.read(bytes("{\"expireTime\":9,\"data\":" + coupon + "}"), false)
                        .value())
                .isEqualTo(new Coupon(7L, "a"));
        assertThat(coupons.read(bytes("{\"expireTime\":9}"), true).value()).isNull();
        assertThatThrownBy(() -> coupons.read(bytes("{\"expireTime\":9}"), false))
                .isInstanceOf(RuntimeException.class);
    }

    @Property(tries = 500, seed = "1")
    void anyJsonLikeValueIsReadBackWhicheverStrategiesWriteAndRead(
            @ForAll("documents") Object value,
            @ForAll @LongRange(min = -5) long expireAt,
            @ForAll boolean expectEnvelope) {
        StoredFormat<Object> type = TYPES.of(Object.class);
        byte[] plain = type.write(value);
        assertThat(plain).isNotEmpty();
        assertThat(plain[0]).isNotEqualTo((byte) '!');
        assertThat(type.read(plain, expectEnvelope).value()).isEqualTo(value);
        assertThat(type.read(plain, expectEnvelope).expireAt()).isEqualTo(Stored.NEVER);
        Stored<Object> expiring = type.read(type.writeExpiring(value, expireAt), expectEnvelope);
        assertThat(expiring.value()).isEqualTo(value);
        assertThat(expiring.expireAt()).isEqualTo(expireAt);
    }

    @Provide
    Arbitrary<Object> documents() {
        Arbitrary<Object> scalars = Arbitraries.oneOf(
                Arbitraries.integers().between(0, 99),
                Arbitraries.of("", "null", "!", ",\"expireTime\":1}"),
                Arbitraries.strings().ofMaxLength(4));
        Arbitrary<String> names = Arbitraries.of("data", "expireTime", "other");
        return Arbitraries.recursive(
                () -> scalars,
                inner -> Arbitraries.oneOf(
                        scalars,
                        Arbitraries.maps(names, inner).ofMaxSize(3),
                        Arbitraries.maps(names, scalars).ofMaxSize(2),
                        inner.list().ofMaxSize(2)),
                3);
    }

    static class Row {
        String text;
        char letter;
        double real;
        float single;
        BigDecimal amount;
        LocalDate day;
        LocalDateTime local;
        OffsetDateTime offset;
        Instant instant;
        Map<String, Long> counts;
    }

    @Property(tries = 1000, seed = "2")
    void anyScalarsComeBackTheSameInEveryForm(
            @ForAll String text,
            @ForAll long bits,
            @ForAll BigInteger digits,
            @ForAll byte scale,
            @ForAll int seconds,
            @ForAll char letter) {
        Row value = new Row();
        value.text = text + (char) bits;
        value.letter = letter;
        value.real = Double.longBitsToDouble(bits);
        value.single = Float.intBitsToFloat(seconds);
        value.amount = new BigDecimal(digits, scale);
        value.instant = Instant.ofEpochSecond((long) seconds * scale, Math.floorMod(bits, 1_000_000_000));
        value.offset = value.instant.atOffset(ZoneOffset.ofTotalSeconds(scale * 450));
        value.local = value.offset.toLocalDateTime();
        value.day = value.local.toLocalDate();
        value.counts = new HashMap<>(Map.of(text, bits));
        assertSame(roundTrip(Row.class, value), value);
        assertSame(roundTrip(ValueFormat.BINARY, Row.class, value), value);
    }
}
