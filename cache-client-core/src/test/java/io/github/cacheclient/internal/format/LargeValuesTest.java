package io.github.cacheclient.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeValuesTest {
    private static final int OFTEN = 20;

    private final StoredFormats types = new StoredFormats(CacheCodec.jackson());
    private final StoredFormat<Page> pages = types.of(Page.class);
    private final LargeValues values = new LargeValues();

    record Page(List<String> lines) {
        static Page of(String line) {
            return new Page(new ArrayList<>(Collections.nCopies(1_000, line)));
        }
    }

    private Page readOften(byte[] content) {
        Page last = null;
        for (int i = 0; i < OFTEN; i++) {
            last = values.read("key", pages, content.clone(), false).value();
        }
        return last;
    }

    @Test
    void stopsDecodingBytesThatKeepComingBack() {
        byte[] content = pages.write(Page.of("first"));

        assertThat(readOften(content).lines().get(0))
                .isSameAs(readOften(content).lines().get(0));
    }

    @Test
    void noCallersChangeReachesTheNext() {
        byte[] content = pages.write(Page.of("first"));

        for (int i = 0; i < OFTEN; i++) {
            Page page = values.read("key", pages, content, false).value();
            assertThat(page).isEqualTo(Page.of("first"));
            page.lines().clear();
        }
    }

    @Test
    void decodesOtherBytesOfTheSameLength() {
        readOften(pages.write(Page.of("first")));

        assertThat(values.read("key", pages, pages.write(Page.of("other")), false)
                        .value())
                .isEqualTo(Page.of("other"));
    }

    @Test
    void keepsTheLogicalExpiry() {
        byte[] content = pages.writeExpiring(Page.of("first"), 1_234);
        readOften(content);

        assertThat(values.read("key", pages, content, false).expireAt()).isEqualTo(1_234);
    }
}
