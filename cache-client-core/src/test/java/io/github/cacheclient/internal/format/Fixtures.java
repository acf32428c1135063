package io.github.cacheclient.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.ValueFormat;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Date;
import org.springframework.core.ResolvableType;

/** Types and shortcuts that the tests of this package share. */
final class Fixtures {
    static final StoredFormats TYPES = new StoredFormats(CacheCodec.jackson());

    enum Status {
        OPEN,
        CLOSED {
            @Override
            public String toString() {
                return "closed for the day";
            }
        }
    }

    public static class Shop {
        public Long id;
        public String name;
        public Double rating;
        public BigDecimal price;
        public LocalDateTime opened;
    }

    /** A bean with one field, of whatever type a test declares. */
    public static class Box<T> {
        public T content;

        public Box() {}

        Box(T content) {
            this.content = content;
        }
    }

    private Fixtures() {}

    static Shop shop(long id) {
        Shop shop = new Shop();
        shop.id = id;
        shop.name = "面馆 " + id;
        shop.price = new BigDecimal("12.5");
        shop.opened = LocalDateTime.of(2021, 6, 1, 8, 30, 15);
        return shop;
    }

    static Type generic(Class<?> raw, Type... arguments) {
        ResolvableType[] resolved =
                Arrays.stream(arguments).map(ResolvableType::forType).toArray(ResolvableType[]::new);
        return ResolvableType.forClassWithGenerics(raw, resolved).getType();
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    /** Returns an entry's text without its mark. */
    static String text(byte[] bytes) {
        return new String(bytes, UTF_8).stripTrailing();
    }

    static boolean isBinary(byte[] content) {
        return text(content).startsWith("!bin1:");
    }

    /** Returns the formats of an instance that has just started, and so has been taught no class. */
    static StoredFormats instance() {
        return new StoredFormats(CacheCodec.jackson());
    }

    static <V> V roundTrip(Type declared, V value) {
        return roundTrip(ValueFormat.AUTO, declared, value);
    }

    static <V> V roundTrip(ValueFormat form, Type declared, V value) {
        StoredFormat<V> type = TYPES.of(declared);
        return type.read(type.in(form).write(value), false).value();
    }

    /** Compares field by field, with AssertJ and not with the comparison under test. */
    static void assertSame(Object actual, Object expected) {
        assertThat(actual)
                .usingRecursiveComparison()
                .withEqualsForType(Date::equals, Date.class)
                .withEqualsForType(Double::equals, Double.class)
                .withEqualsForType(Float::equals, Float.class)
                .isEqualTo(expected);
    }
}
