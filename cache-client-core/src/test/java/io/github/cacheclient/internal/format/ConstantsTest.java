package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.isBinary;
import static io.github.cacheclient.internal.format.Forgeries.readOrMiss;
import static io.github.cacheclient.internal.format.Forgeries.sealed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Box;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.text.DateFormat;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;
import org.springframework.util.ConcurrentLruCache;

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
        assertThatThrownBy(() -> format.read(red, false)).hasMessageContainingAll("Settings", "transient");
        assertThat(Copies.isCurrent(local)).isFalse();

        Settings.INSTANCE.values.clear();
        assertThat(readOrMiss(format, red)).isNull();

        Settings.load("red");
        assertThat(readOrMiss(format, red)).isSameAs(Settings.INSTANCE);
    }

    static final class Country {
        static final Country HOME = new Country();

        final Set<Country> neighbours = new HashSet<>();
        Country partner;
        int rate;

        /** Returns new neighbours of {@link #HOME}, which all border on each other. */
        static List<Country> load() {
            List<Country> all = Stream.generate(Country::new).limit(20).toList();
            for (int i = 0; i < all.size(); i++) {
                all.get(i).rate = i;
                all.get(i).neighbours.addAll(all);
            }
            HOME.neighbours.clear();
            HOME.neighbours.addAll(all);
            return all;
        }
    }

    @Test
    void aConstantWithManyCyclesIsAHitOnlyWhileItHoldsTheSameData() {
        StoredFormat<Country> format = TYPES.of(Country.class);
        List<Country> first = Country.load();
        first.get(0).partner = first.get(1);
        byte[] content = format.write(Country.HOME);

        // These iterate in another order, as they would on another instance.
        List<Country> second = Country.load();
        second.get(0).partner = second.get(1);
        assertThat(readOrMiss(format, content)).isSameAs(Country.HOME);

        second.get(0).partner = second.get(2);
        assertThat(readOrMiss(format, content)).isNull();
    }

    static final class Helper {
        static final Helper INSTANCE = new Helper();

        Object held;
    }

    @Test
    void aConstantMayHoldALongChain() {
        Box<Object> last = new Box<>("end");
        Helper.INSTANCE.held = Stream.iterate(last, Box<Object>::new).skip(5000).findFirst();
        StoredFormat<Helper> format = TYPES.of(Helper.class);
        byte[] content = format.write(Helper.INSTANCE);
        assertThat(readOrMiss(format, content)).isSameAs(Helper.INSTANCE);

        last.content = "another end";
        assertThat(readOrMiss(format, content)).isNull();
    }

    @Test
    void usingTheToolsThatAConstantHoldsCausesNoMiss() throws Exception {
        LongAdder calls = new LongAdder();
        Random random = new Random();
        DateFormat dates = new SimpleDateFormat("yyyy", Locale.ROOT);
        ObjectMapper mapper = new ObjectMapper();
        ConcurrentLruCache<String, Integer> lengths = new ConcurrentLruCache<>(4, String::length);
        Helper.INSTANCE.held = List.of(calls, random, dates, mapper, lengths, LoggerFactory.getLogger(Helper.class));
        StoredFormat<Helper> format = TYPES.of(Helper.class);
        byte[] content = format.write(Helper.INSTANCE);

        calls.increment();
        lengths.get(dates.format(random.nextInt()));
        mapper.writeValueAsString(new Plan("paid"));

        assertThat(readOrMiss(format, content)).isSameAs(Helper.INSTANCE);
    }

    @Test
    void aConstantThatChangesWhileItIsStoredIsAMissAndNotAnError() {
        List<String> names = new ArrayList<>(List.of("tea"));
        // A view fails as a list does that another thread is changing.
        Helper.INSTANCE.held = names.subList(0, 1);
        names.add("noodles");
        StoredFormat<Helper> format = TYPES.of(Helper.class);

        assertThat(readOrMiss(format, format.write(Helper.INSTANCE))).isNull();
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
