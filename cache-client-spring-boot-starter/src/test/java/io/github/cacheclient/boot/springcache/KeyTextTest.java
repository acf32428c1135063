package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;

class KeyTextTest {

    @Test
    void aPlainKeyIsTheIdThatEvictTakes() {
        List<Object> keys =
                List.of(7L, "a,b", "~a", UUID.randomUUID(), DayOfWeek.MONDAY, LocalDate.of(2030, 1, 2), new ShopId(7));

        assertThat(keys).allSatisfy(key -> assertThat(KeyText.idOf(key)).isEqualTo(key));
    }

    @Test
    void keysWhoseTextsAreAlikeGetIdsOfTheirOwn() {
        List<String> awkward =
                Arrays.asList(null, "null", "", "a", "b", "a,b", "a, b", ",", "\"", "\\", "a\",\"b", "a\\", ")", "1");
        List<Object> keys = new ArrayList<>(List.of(
                SimpleKey.EMPTY, List.of(), "~()", "~~()", "~(\"a\",\"b\")", new SimpleKey(1, 1), new SimpleKey(11)));
        for (String one : awkward) {
            keys.add(new SimpleKey(one));
            for (String two : awkward) {
                keys.addAll(List.of(
                        new SimpleKey(one, two),
                        Arrays.asList(one, two),
                        new Query(one, two),
                        Collections.singletonMap(one, two),
                        new SimpleKey(Optional.ofNullable(one), new String[] {two})));
            }
        }
        keys.addAll(List.of(
                new Query("a, kind=b", "c"),
                new Query("a", "b, kind=c"),
                Date.from(Instant.ofEpochMilli(1)),
                Date.from(Instant.ofEpochMilli(2)),
                ByteBuffer.wrap(new byte[] {1}),
                ByteBuffer.wrap(new byte[] {2}),
                new Search("tea", 1),
                new Search("tea", 2),
                new Token("one"),
                new Token("two")));

        assertThat(keys.stream().map(key -> KeyText.idOf(key).toString())).doesNotHaveDuplicates();
    }

    @Test
    void equalKeysShareAnIdWhateverTheirOrder() {
        assertThat(KeyText.idOf(new LinkedHashSet<>(List.of("b", "a"))))
                .isEqualTo(KeyText.idOf(new LinkedHashSet<>(List.of("a", "b"))));
        assertThat(KeyText.idOf(new SimpleKey(1L, "tea", new int[] {2, 3}, Map.of("k", true))))
                .isEqualTo("~(1,\"tea\",[2,3],{\"k\":true})");
    }

    @Test
    void aKeyWithNoStableTextIsRefusedByType() {
        List<Object> cyclic = new ArrayList<>();
        cyclic.add(cyclic);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyText.idOf(new SimpleKey(1, new Paged(1))))
                .withMessageContainingAll("KeyTextTest$Paged", "key = ");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KeyText.idOf(cyclic))
                .withMessageContaining("cyclic");
    }

    record ShopId(long value) {}

    record Query(String city, String kind) {}

    record Token(String secret) {
        @Override
        public String toString() {
            return "Token[***]";
        }
    }

    static class Paged {
        final int page;

        Paged(int page) {
            this.page = page;
        }
    }

    /** Its text leaves out what it inherits, as Lombok's does. */
    static class Search extends Paged {
        final String words;

        Search(String words, int page) {
            super(page);
            this.words = words;
        }

        @Override
        public String toString() {
            return "Search(words=" + words + ")";
        }
    }
}
