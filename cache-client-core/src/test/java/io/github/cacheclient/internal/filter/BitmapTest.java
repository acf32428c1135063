package io.github.cacheclient.internal.filter;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.RegionSettings;
import java.time.Duration;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected values are what the first release computed. A filter that it stored must go on finding its ids. */
class BitmapTest {

    @Test
    void setsTheBitsThatTheFirstReleaseSet() {
        Bitmap bitmap = bitmap(1_000, 0.01);

        assertThat(bitmap.offsets("")).containsExactly(1024, 1024, 1025, 1028, 1034, 1044, 1059);
        assertThat(bitmap.offsets("42")).containsExactly(5438, 4129, 2821, 1515, 9798, 8499, 7205);
        assertThat(bitmap.offsets("0123456789abcdef")).containsExactly(9963, 1359, 2342, 3327, 4315, 5307, 6304);
        assertThat(bitmap.offsets("店铺-ÿ-0123456789abcdefghij"))
                .containsExactly(5753, 1105, 6044, 1399, 6343, 1705, 6658);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0.5, bloom1 2 1, 2889900496",
        "1, 1e-9, bloom1 44 30, 97379333",
        "3, 0.3, bloom1 8 2, 1022643228",
        "1000, 0.01, bloom1 9586 7, 3308657906",
        "1000000, 0.001, bloom1 14377588 10, 2514029659",
        "100000000, 0.0001, bloom1 1917011676 13, 2744751131"
    })
    void keepsTheShapeAndTheBitsAtEverySize(int expectedIds, double rate, String shape, long checksumOfOffsets) {
        Bitmap bitmap = bitmap(expectedIds, rate);
        CRC32 checksum = new CRC32();
        for (int i = 0; i < 5_000; i++) {
            checksum.update(
                    Arrays.toString(bitmap.offsets("é店x".repeat(i % 13) + i)).getBytes(US_ASCII));
        }

        assertThat(bitmap.shape()).hasSize(32).startsWith(shape + " ");
        assertThat(checksum.getValue()).isEqualTo(checksumOfOffsets);
    }

    private static Bitmap bitmap(int expectedIds, double rate) {
        return new Bitmap(new RegionSettings.Bloom(expectedIds, rate, Duration.ofHours(1)));
    }
}
