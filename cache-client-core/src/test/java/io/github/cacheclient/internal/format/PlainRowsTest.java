package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.ValueFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A plain row is not decoded when it is written, so nothing may pass for one that would not be read back. */
class PlainRowsTest {

    @Test
    void theExtremesOfEachSingleValueAreReadBack() {
        Stream.of(
                        -0.0,
                        Double.NaN,
                        Double.MIN_VALUE,
                        ' ',
                        '\ud800',
                        "a\udc00\ud800b",
                        Instant.MIN,
                        LocalDate.MAX,
                        LocalDateTime.MIN,
                        OffsetDateTime.parse("1890-01-01T00:00+08:05:43"),
                        new BigDecimal("0E-8"),
                        new BigDecimal("1E+399"))
                .forEach(value -> {
                    Map<String, Object> row = new HashMap<>(Map.of("", value, "@long", value));
                    Object back = roundTrip(generic(Map.class, String.class, value.getClass()), row);
                    assertThat(back).isEqualTo(row);
                });
    }

    @Test
    void aNumberWhoseTextCannotBeParsedIsRefused() {
        assertThatThrownBy(() -> TYPES.of(BigDecimal.class)
                        .in(ValueFormat.JSON)
                        .write(BigDecimal.valueOf(12, Integer.MIN_VALUE)))
                .isInstanceOf(CacheValueException.class);
    }

    static class Account {
        int id;

        @JsonCreator
        static Account of(@JsonProperty("id") int id) {
            Account account = new AuditedAccount();
            account.id = id;
            return account;
        }
    }

    static class AuditedAccount extends Account {}

    @Test
    void aRowWhoseFactoryWouldBuildAnotherClassIsRefused() {
        assertThatThrownBy(() -> TYPES.of(Account.class).in(ValueFormat.JSON).write(new Account()))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContaining("AuditedAccount");
    }
}
