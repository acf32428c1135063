package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.internal.format.Fixtures.Box;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import io.github.cacheclient.internal.format.Fixtures.Status;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What depends, or must not depend, on the JVM's zone. */
@SuppressWarnings("JavaUtilDate")
class ZonesTest {
    /** 2023-07-14T09:15:20.250 in Shanghai. */
    private static final long MILLIS = 1_689_297_320_250L;

    private final TimeZone original = TimeZone.getDefault();

    @BeforeEach
    void moveToShanghai() {
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai"));
    }

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(original);
    }

    @Test
    void timesWrittenInOneZoneAreReadToTheNanosecondInAnother() {
        record Times(LocalDateTime local, LocalDate day, ZonedDateTime zoned, Timestamp stamp) {}
        LocalDateTime skippedInNewYork = LocalDateTime.of(2024, 3, 10, 2, 30, 0, 123_456_789);
        Times times = new Times(
                skippedInNewYork,
                LocalDate.EPOCH,
                skippedInNewYork.atZone(ZoneId.systemDefault()),
                Timestamp.valueOf(skippedInNewYork));
        byte[] content = TYPES.of(Times.class).write(times);
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        assertThat(new StoredFormats(CacheCodec.jackson())
                        .of(Times.class)
                        .read(content, false)
                        .value())
                .isEqualTo(times);
    }

    @Test
    void hutoolsEpochMillisecondsAreReadInTheZoneOfTheJvm() {
        LocalDateTime local = LocalDateTime.of(2023, 7, 14, 9, 15, 20, 250_000_000);
        assertReads(LocalDateTime.class, MILLIS, local);
        assertReads(LocalDateTime.class, -28_800_000 - 1000, LocalDateTime.of(1969, 12, 31, 23, 59, 59));
        assertReads(LocalDate.class, MILLIS, local.toLocalDate());
        assertReads(LocalTime.class, MILLIS, local.toLocalTime());
        assertReads(OffsetDateTime.class, MILLIS, local.atOffset(ZoneOffset.ofHours(8)));
        assertReads(Instant.class, MILLIS, Instant.ofEpochMilli(MILLIS));
        assertReads(Date.class, MILLIS, new Date(MILLIS));
        assertReads(Timestamp.class, MILLIS, new Timestamp(MILLIS));
    }

    @Test
    void hutoolsOtherFormsAreRead() {
        assertReads(DayOfWeek.class, 7, DayOfWeek.SUNDAY);
        assertReads(Month.class, 1, Month.JANUARY);
        assertReads(Double.class, 8, 8.0);
        assertReads(Long.class, Long.MIN_VALUE, Long.MIN_VALUE);
        assertReads(BigDecimal.class, "0.07", new BigDecimal("0.07"));
        assertReads(Character.class, "\"面\"", '面');
        assertReads(String.class, "\"🍜 \\\"<\\/p>\"", "🍜 \"</p>");
        assertReads(Duration.class, "\"PT45S\"", Duration.ofSeconds(45));
        assertReads(UUID.class, "\"" + new UUID(8, 9) + "\"", new UUID(8, 9));
        assertReads(Status.class, "\"OPEN\"", Status.OPEN);
        assertReads(byte[].class, "[0,-128]", new byte[] {0, -128});
        assertReads(generic(Set.class, String.class), "[\"x\"]", Set.of("x"));
        assertReads(Shop.class, "{}", new Shop());
        String shop = "{\"opened\":1622507415000,\"price\":12.5,\"name\":\"面馆 4\",\"id\":4}";
        assertReads(generic(List.class, Shop.class), "[" + shop + "]", List.of(shop(4)));
        assertReads(generic(Map.class, Long.class, Shop.class), "{\"4\":" + shop + "}", Map.of(4L, shop(4)));
    }

    @Test
    @SuppressWarnings("UnusedVariable")
    void hutoolsMembersAreFieldNamesWhateverTheAnnotationsSay() {
        record Named(
                boolean isHot,
                Long pId,
                @JsonProperty("full_name") String name,
                @JsonIgnore String pin,
                @JsonFormat(pattern = "yyyy") Instant at) {}
        assertReads(
                Named.class,
                "{\"isHot\":true,\"pId\":2,\"name\":\"n\",\"pin\":\"0\",\"at\":0}",
                new Named(true, 2L, "n", "0", Instant.EPOCH));
    }

    private static void assertReads(Type type, Object json, Object expected) {
        StoredFormat<Box<?>> boxes = TYPES.of(generic(Box.class, type));
        assertSame(boxes.read(bytes("{\"content\":" + json + "}"), false).value().content, expected);
        assertSame(TYPES.of(type).read(bytes(json.toString()), false).value(), expected);
    }
}
