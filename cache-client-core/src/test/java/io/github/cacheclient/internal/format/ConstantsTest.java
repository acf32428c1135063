package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.isBinary;
import static io.github.cacheclient.internal.format.Forgeries.readOrMiss;
import static io.github.cacheclient.internal.format.Forgeries.sealed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Box;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A constant comes back as itself, or is refused; and it is a hit only while it holds what it held. */
@SuppressWarnings("ImmutableEnumChecker")
class ConstantsTest {

    record Plan(String name) {}

    interface Defaults {
        List<String> TAGS = List.of("tea");
        Map<String, Integer> LIMITS = new HashMap<>(Map.of("seats", 4));
        List<String> NONE = List.of();
    }

    static class Member implements Defaults {
        static final Plan FREE = new Plan("free");
        static final Object UNKNOWN = new Object();
        static final int[] STEPS = {1, 2};
        static final Comparator<String> BY_LENGTH = Comparator.comparing(String::length);

        Plan plan = FREE;
        List<String> tags = TAGS;
        Map<String, Integer> limits = LIMITS;
        Object note = UNKNOWN;
        int[] steps = STEPS;
        SortedSet<String> names = new TreeSet<>(BY_LENGTH);
        List<Object> mixed = List.of(TAGS, new ArrayList<>(TAGS), TAGS);
    }

    record Tagged(List<String> tags) {}

    /** Returns the hit of an instance that has loaded one such value, and its local tier's copy. */
    private static <V> List<V> hits(Type type, V value) {
        StoredFormat<V> reader = instance().of(type);
        reader.write(value);
        Stored<V> stored = reader.read(instance().<V>of(type).write(value), false);
        return List.of(stored.value(), reader.copier(stored).source().get());
    }

    @Test
    void collectionsArraysSentinelsAndLambdasComeBackAsThemselves() {
        assertThat(hits(Member.class, new Member())).allSatisfy(hit -> {
            assertThat(hit.plan).isSameAs(Member.FREE);
            assertThat(hit.tags).isSameAs(Defaults.TAGS);
            assertThat(hit.limits).isSameAs(Defaults.LIMITS);
            assertThat(hit.note).isSameAs(Member.UNKNOWN);
            assertThat(hit.steps).isSameAs(Member.STEPS);
            assertThat(hit.names.comparator()).isSameAs(Member.BY_LENGTH);
            assertThat(hit.mixed).map(part -> part == Defaults.TAGS).containsExactly(true, false, true);
        });
    }

    @Test
    void theLocalTierSharesAConstantAndCopiesTheRest() {
        Tagged tagged = new Tagged(Defaults.TAGS);

        assertThat(hits(generic(List.class, Tagged.class), List.of(tagged, new Tagged(new ArrayList<>(Defaults.TAGS)))))
                .allSatisfy(hit ->
                        assertThat(hit).map(row -> row.tags() == Defaults.TAGS).containsExactly(true, false));
    }

    @Test
    void aConstantIsFoundThroughAClassThatOnlyALaterPartOfTheValueHas() {
        Box<String> constant = Holder.GREETING;
        List<Object> value = List.of(constant, new Holder());

        assertThat(hits(List.class, value))
                .allSatisfy(hit -> assertThat(hit.get(0)).isSameAs(constant));
    }

    static class Holder {
        static final Box<String> GREETING = new Box<>("hello");
    }

    @Test
    void textRefusesAConstantThatItCannotName() {
        Tagged tagged = new Tagged(Defaults.TAGS);

        for (StoredFormats formats : List.of(TYPES, new StoredFormats(CacheCodec.hutool()))) {
            assertThatThrownBy(
                            () -> formats.of(Tagged.class).in(ValueFormat.JSON).write(tagged))
                    .hasMessageContainingAll("field tags", "second instance", "cache a copy of it");
        }
    }

    @Test
    void theJdksEmptyListIsNobodysConstant() {
        assertThat(isBinary(TYPES.of(Tagged.class).write(new Tagged(List.of()))))
                .isFalse();
    }

    static final class Settings {
        static final Settings INSTANCE = new Settings();

        final Map<String, List<String>> values = new HashMap<>();

        static Settings load(String colour) {
            INSTANCE.values.put("colours", List.of(colour));
            return INSTANCE;
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "BINARY"})
    void aSingletonThatALoaderFillsIsAHitOnlyWhileItHoldsTheSameData(ValueFormat form) {
        StoredFormat<Settings> format = TYPES.<Settings>of(Settings.class).in(form);
        byte[] red = format.write(Settings.load("red"));
        Supplier<Settings> local = format.copier(format.read(red, false)).source();
        assertThat(local.get()).isSameAs(Settings.INSTANCE);
        assertThat(Copies.isCurrent(local)).isTrue();

        Settings.load("blue");
        assertThat(readOrMiss(format, red)).isNull();
        assertThat(Copies.isCurrent(local)).isFalse();

        Settings.INSTANCE.values.clear();
        assertThat(readOrMiss(format, red)).isNull();

        Settings.load("red");
        assertThat(readOrMiss(format, red)).isSameAs(Settings.INSTANCE);
    }

    enum Rates {
        INSTANCE;
        int euro;
    }

    record Quote(Rates rates) {}

    @Test
    void aSingletonEnumIsAHitOnlyWhileItHoldsTheSameData() {
        StoredFormat<Quote> format = TYPES.of(Quote.class);
        Rates.INSTANCE.euro = 110;
        byte[] content = format.write(new Quote(Rates.INSTANCE));
        assertThat(readOrMiss(format, content)).isEqualTo(new Quote(Rates.INSTANCE));

        Rates.INSTANCE.euro = 120;
        assertThat(readOrMiss(format, content)).isNull();
    }

    @Test
    void forgedBytesCannotFillAConstant() {
        // The value has the layout of a flat graph, which gives its second element the parts in its third.
        Object[] flat = {new Holder(), Holder.GREETING, new Object[] {"forged"}};
        StoredFormat<Object> format = TYPES.of(Object.class);
        byte[] content = format.write(flat);
        byte[] body = Arrays.copyOfRange(content, BinaryHeader.LENGTH, content.length);
        String name = "GREETING";
        int flag = new String(body, StandardCharsets.ISO_8859_1).indexOf(name) + name.length() + Long.BYTES;
        body[flag] = 1;

        assertThatThrownBy(() -> format.read(sealed(body), false)).hasMessageContaining("gives parts to a constant");
        assertThat(Holder.GREETING.content).isEqualTo("hello");
    }
}
