package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.unit.DataSize;

class NotationTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "30m",
                "30 m",
                "30min",
                "30 Minutes",
                "30M",
                " 30m\t",
                "30\u00a0m\u00a0",
                "\"30m\"",
                "'30m'",
                "0.5h",
                "1800s",
                "1800000ms",
                "PT30M",
                "pt30m",
                "３０ｍ"
            })
    void halfAnHourIsReadHoweverItIsWritten(String text) {
        assertThat(Notation.DURATION.read(text)).isEqualTo(Duration.ofMinutes(30));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "30",
                "1,5h",
                "1,000ms",
                "1.000s",
                "00:30",
                "1h30",
                "1mo",
                "0.5ms",
                "m",
                "P1M",
                "30m # short",
                "9e99d"
            })
    void aDurationThatNeedsAGuessIsNotRead(String text) {
        assertThat(Notation.DURATION.read(text)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1", ".1", "0.10 ", "10%", "10 %", "10％", "1E-1"})
    void aTenthIsReadHoweverItIsWritten(String text) {
        assertThat(Notation.SHARE.read(text)).isEqualTo(0.1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1000000", "1,000,000", "1_000_000", "1 000 000", "1000000 "})
    void aMillionIsReadHoweverItIsGrouped(String text) {
        assertThat(Notation.COUNT.read(text)).isEqualTo(1_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"32MB", "32 mb", "32MiB", "32M", "32768KB", "0.03125GB"})
    void aSizeIsReadInPowersOfTwo(String text) {
        assertThat(Notation.SIZE.read(text)).isEqualTo(DataSize.ofMegabytes(32));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Cache:店:",
                "Cache:店: ",
                "\"Cache:店:\"",
                "“Cache:店:”",
                "‘Cache:店:’",
                "Cache:店:\u00a0",
                "\"Cache:店:\u3000\"",
                "Cache:店:\u200b"
            })
    void aPrefixLosesOnlyTheSpacesAndQuotesAroundIt(String text) {
        assertThat(Notation.KEY_PREFIX.read(text)).isEqualTo("Cache:店:");
    }

    @Test
    void otherValuesThatNeedAGuessAreNotRead() {
        assertThat(Notation.SHARE.read("0,1")).isNull();
        assertThat(Notation.SHARE.read("NaN")).isNull();
        assertThat(Notation.COUNT.read("1.000")).isNull();
        assertThat(Notation.COUNT.read("1,5")).isNull();
        assertThat(Notation.COUNT.read("10000000000")).isNull();
        assertThat(Notation.SIZE.read("10000")).isNull();
        assertThat(Notation.KEY_PREFIX.read("cache:shop: # shops")).isNull();
        assertThat(Notation.KEY_PREFIX.read("${app}:shop:")).isNull();
    }
}
