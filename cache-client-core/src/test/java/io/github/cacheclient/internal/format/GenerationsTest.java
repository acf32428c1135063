package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"JSON", "BINARY", "own codec"})
class GenerationsTest {
    @Parameter
    String writer;

    @SuppressWarnings("UnnecessaryMethodReference") // It makes a codec that is not ours.
    private StoredFormat<Shop> format() {
        return writer.equals("own codec")
                ? new StoredFormats(CacheCodec.jackson()::bind).of(Shop.class)
                : TYPES.<Shop>of(Shop.class).in(ValueFormat.valueOf(writer));
    }

    private static void assertMiss(StoredFormat<?> reader, byte[] content) {
        assertThatThrownBy(() -> reader.read(content, false)).isInstanceOf(UnstorableValue.class);
    }

    @Test
    void anEntryIsAHitOnlyInItsOwnGeneration() {
        StoredFormat<Shop> seventh = format().at(7);
        for (byte[] content : List.of(seventh.write(shop(1)), seventh.writeExpiring(shop(1), 5))) {
            assertSame(
                    format().copier(seventh.markedOnly().read(content, false))
                            .source()
                            .get(),
                    shop(1));
            assertMiss(format(), content);
            assertMiss(seventh.at(8), content);
        }
        assertMiss(seventh.markedOnly(), format().write(shop(1)));
    }

    @Test
    void anAbsenceIsEmptyWithoutAGenerationAndOtherwiseHoldsOnlyInItsOwn() {
        StoredFormat<Shop> seventh = format().at(7);

        assertThat(format().absence()).isEmpty();
        assertThat(format().markedOnly().read(new byte[0], false).value()).isNull();
        assertThat(seventh.read(new byte[0], false).value()).isNull();
        assertThat(seventh.markedOnly().read(seventh.absence(), false).value()).isNull();
        assertMiss(seventh.markedOnly(), new byte[0]);
        assertMiss(format(), seventh.absence());
        assertMiss(format().at(8), seventh.absence());
    }

    @Test
    void textWithNoMarkIsDistrustedOnlyOnRequestAndWhereOurOwnWouldHaveOne() {
        byte[] unmarked = bytes("{\"id\":1}");

        assertThat(format().at(7).read(unmarked, false).value().id).isOne();
        assertMiss(format().markedOnly().at(7), unmarked);
        if (writer.equals("own codec")) {
            assertThat(format().markedOnly().read(unmarked, false).value().id).isOne();
        } else {
            assertMiss(format().markedOnly(), unmarked);
        }
    }
}
