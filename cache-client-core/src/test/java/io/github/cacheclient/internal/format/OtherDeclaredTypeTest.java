package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.format.Fixtures.Box;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** An entry is read through another declared type than the one that wrote it. */
@ParameterizedClass
@EnumSource(
        value = ValueFormat.class,
        names = {"JSON", "BINARY"})
@SuppressWarnings("JdkObsolete")
class OtherDeclaredTypeTest {
    @Parameter
    ValueFormat form;

    static class Branch extends Shop {
        String manager = "Li";
    }

    static class ShopBox extends Box<Shop> {}

    record Order(Long id, int quantity) {}

    sealed interface Outcome {}

    record Won(int points) implements Outcome {}

    private final StoredFormats formats = instance();

    private static Map.Entry<Type, Object> read(Type declared, Object value) {
        return Map.entry(declared, value);
    }

    @TestFactory
    Stream<DynamicTest> whatSetWroteIsAHitThroughAnyTypeThatItIsAnInstanceOf() {
        return Stream.of(
                        read(Shop.class, new Branch()),
                        read(Object.class, shop(1)),
                        read(Object.class, 5L),
                        read(Number.class, new BigDecimal("1.10")),
                        read(long.class, 5L),
                        read(CharSequence.class, "text"),
                        read(List.class, List.of(shop(1))),
                        read(generic(Collection.class, Shop.class), Set.of(new Branch())),
                        read(generic(Iterable.class, Object.class), List.of(shop(1))),
                        read(generic(Deque.class, Long.class), new LinkedList<>(List.of(2L, 1L))),
                        read(generic(SortedSet.class, Long.class), new TreeSet<>(List.of(2L, 1L))),
                        read(generic(Map.class, Long.class, Object.class), Map.of(1L, shop(1))),
                        read(Object.class, Map.of("data", 1L, "other", 2L, "expireTime", 3L)),
                        read(Object[].class, new Shop[] {shop(1)}),
                        read(Box.class, new Box<>(shop(1))),
                        read(generic(Box.class, Shop.class), new Box<>(new Branch())))
                .map(row -> dynamicTest(row.getKey().getTypeName(), () -> {
                    StoredFormat<Object> writer =
                            formats.ofInstance(row.getValue()).in(form);
                    for (byte[] content :
                            List.of(writer.write(row.getValue()), writer.writeExpiring(row.getValue(), 1))) {
                        assertThat(formats.of(row.getKey()).read(content, false).value())
                                .usingRecursiveComparison()
                                .withStrictTypeChecking()
                                .isEqualTo(Fixtures.roundTrip(ValueFormat.BINARY, Object.class, row.getValue()));
                    }
                }));
    }

    @TestFactory
    Stream<DynamicTest> aValueIsAMissThroughATypeThatItIsNotAnInstanceOf() {
        ShopBox shopBox = new ShopBox();
        shopBox.content = shop(1);
        return Stream.of(
                        read(Order.class, shop(1)),
                        read(Branch.class, shop(1)),
                        read(BigDecimal.class, 1999L),
                        read(String.class, 1999L),
                        read(generic(List.class, Order.class), List.of(shop(1))),
                        read(generic(List.class, Integer.class), List.of(1L)),
                        read(generic(Set.class, Long.class), List.of(1L, 1L)),
                        read(generic(Map.class, String.class, Long.class), Map.of(1L, "2")),
                        read(generic(Optional.class, Order.class), Optional.of(shop(1))),
                        read(generic(Box.class, Order.class), new Box<>(shop(1))),
                        read(generic(Box.class, Order.class), shopBox),
                        read(generic(Box.class, generic(List.class, Order.class)), new Box<>(List.of(shop(1)))))
                .map(row -> dynamicTest(row.getKey().getTypeName(), () -> {
                    byte[] content = formats.ofInstance(row.getValue()).in(form).write(row.getValue());
                    assertThatThrownBy(() -> formats.of(row.getKey()).read(content, false))
                            .isInstanceOf(UnstorableValue.class);
                }));
    }

    @Test
    void anotherInstanceReadsTheSubtypesThatItsDeclaredTypeLists() {
        byte[] content = formats.of(Won.class).in(form).write(new Won(3));

        assertThat(instance().of(Outcome.class).read(content, false).value()).isEqualTo(new Won(3));
    }

    @Test
    void anotherInstanceReadsAnyOtherClassOnlyOnceItsOwnLoaderHasReturnedOne() {
        List<Shop> value = List.of(new Branch());
        byte[] content = formats.ofInstance(value).in(form).write(value);
        StoredFormat<List<Shop>> reader = instance().of(generic(List.class, Shop.class));

        assertThatThrownBy(() -> reader.read(content, false)).isInstanceOf(UnstorableValue.class);
        reader.write(value);
        assertThat(reader.read(content, false).value()).singleElement().isExactlyInstanceOf(Branch.class);
    }
}
