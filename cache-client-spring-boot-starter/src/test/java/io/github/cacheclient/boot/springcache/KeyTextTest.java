package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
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

    @Test
    void whatEqualsIgnoresIsNoPartOfAKey() {
        Memoizing used = new Memoizing("tea");
        Object before = KeyText.idOf(used);
        used.upperCase();
        used.reads = 3;

        assertThat(KeyText.idOf(used)).isEqualTo(before).isNotEqualTo(KeyText.idOf(new Memoizing("coffee")));
        assertThat(KeyText.idOf(new Traced("tea", "a")))
                .isEqualTo(KeyText.idOf(new Traced("tea", "b")))
                .isNotEqualTo(KeyText.idOf(new Traced("coffee", "a")));
    }

    @Test
    void aPageThatEqualsForgetsToInheritStillTellsKeysApart() {
        assertThat(KeyText.idOf(new Forgetful("tea", 1))).isNotEqualTo(KeyText.idOf(new Forgetful("tea", 2)));
    }

    @Test
    void aProtobufMessageHasOneKeyWhateverHasBeenDoneWithIt() throws Exception {
        Value tea = Value.newBuilder().setStringValue("tea").build();
        Struct built =
                Struct.newBuilder().putFields("a", tea).putFields("b", tea).build();
        Struct reordered =
                Struct.newBuilder().putFields("b", tea).putFields("a", tea).build();
        Object before = KeyText.idOf(built);

        assertThat(List.of(Struct.parseFrom(built.toByteArray()), built, reordered))
                .allSatisfy(equal -> assertThat(KeyText.idOf(equal)).isEqualTo(before));
        assertThat(KeyText.idOf(built.toBuilder().removeFields("a").build())).isNotEqualTo(before);
    }

    @Test
    void aTimestampIsWrittenInNoTimeZone() {
        Timestamp time = Timestamp.from(Instant.parse("2030-01-02T03:04:05.000000006Z"));

        assertThat(KeyText.idOf(time)).isEqualTo("~(2030-01-02T03:04:05.000000006Z)");
    }

    /** Either of its first two fields is enough for equals, so only one of them may be left out. */
    static final class Memoizing {
        final String words;
        String cached;
        int reads;

        Memoizing(String words) {
            this.words = words;
        }

        String upperCase() {
            if (cached == null) {
                cached = words.toUpperCase(Locale.ROOT);
            }
            return cached;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Memoizing that && upperCase().equals(that.upperCase());
        }

        @Override
        public int hashCode() {
            return upperCase().hashCode();
        }
    }

    record Traced(String words, String traceId) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Traced that && words.equals(that.words);
        }

        @Override
        public int hashCode() {
            return words.hashCode();
        }
    }

    static final class Forgetful extends Search {
        final String own;

        Forgetful(String words, int page) {
            super(words, page);
            this.own = words;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Forgetful that && own.equals(that.own);
        }

        @Override
        public int hashCode() {
            return own.hashCode();
        }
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

        public int getPage() {
            return page;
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
