package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static io.github.cacheclient.internal.format.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.internal.format.Fixtures.Shop;
import io.github.cacheclient.internal.format.Fixtures.Status;
import java.lang.reflect.Type;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"JavaUtilDate", "UnusedVariable"})
class CopierTest {
    record Line(String sku, List<String> notes) {}

    record Frozen(String name, LocalDate day, List<String> tags, Optional<Status> status) {
        Frozen {
            tags = List.copyOf(tags);
        }
    }

    static class Order {
        String name;
        Date placed;
        int[] counts;
        Shop[] shops;
        Line line;
        Optional<Shop> pickup;
        Set<String> tags;
        Map<String, Order> named;
        TreeMap<String, Shop> sorted;
        final List<Order> parts = new ArrayList<>();
    }

    static class Wired {
        final List<String> names = new ArrayList<>();
        final transient Object lock = new Object();
    }

    private static <V> Supplier<V> copier(Type declared, V value) {
        StoredFormat<V> type = TYPES.of(declared);
        return type.copier(type.read(type.writeExpiring(value, 1), true)).source();
    }

    @Property(tries = 150, seed = "3")
    void noChangeToACopyReachesAnotherCaller(@ForAll("orders") Order order) {
        Supplier<Order> copies = copier(Order.class, order);
        Order earlier = copies.get();
        changeEverything(copies.get());
        String expected = text(TYPES.of(Order.class).write(order));
        assertThat(text(TYPES.of(Order.class).write(earlier))).isEqualTo(expected);
        assertThat(text(TYPES.of(Order.class).write(copies.get()))).isEqualTo(expected);
    }

    @Provide
    Arbitrary<Order> orders() {
        return Arbitraries.randomValue(random -> order(random, 3));
    }

    private static Order order(Random random, int depth) {
        Order order = new Order();
        order.name = "order " + random.nextInt();
        order.placed = random.nextBoolean() ? new Date(1) : new Timestamp(1);
        order.counts = random.ints(random.nextInt(3)).toArray();
        order.shops = random.longs(random.nextInt(3)).mapToObj(Fixtures::shop).toArray(Shop[]::new);
        order.line = new Line("sku", random.nextBoolean() ? List.of() : List.of("note"));
        order.pickup = random.nextBoolean() ? Optional.empty() : Optional.of(shop(1));
        order.tags = random.nextBoolean() ? Set.of() : Set.of("tag");
        order.named = depth > 0 && random.nextBoolean() ? Map.of("a", order(random, depth - 1)) : Map.of();
        order.sorted = random.nextInt(12) == 0 ? new TreeMap<>(Map.of("s", shop(2))) : null;
        for (int i = random.nextInt(depth + 1); i > 0; i--) {
            order.parts.add(order(random, depth - 1));
        }
        return order;
    }

    private static void changeEverything(Order order) {
        order.name = "changed";
        order.placed.setTime(99);
        Arrays.fill(order.counts, 99);
        Arrays.stream(order.shops).forEach(each -> each.name = "changed");
        Arrays.fill(order.shops, null);
        order.line.notes().add("changed");
        order.pickup.ifPresent(each -> each.name = "changed");
        order.tags.add("changed");
        order.named.values().forEach(CopierTest::changeEverything);
        order.named.put("changed", null);
        if (order.sorted != null) {
            order.sorted.pollFirstEntry().getValue().name = "changed";
        }
        order.parts.forEach(CopierTest::changeEverything);
        order.parts.add(null);
    }

    @Test
    void aDeeplyImmutableValueIsShared() {
        Supplier<Frozen> copies =
                copier(Frozen.class, new Frozen("a", LocalDate.EPOCH, List.of("t"), Optional.of(Status.CLOSED)));
        assertThat(copies.get()).isSameAs(copies.get());
    }

    @Test
    void aSimpleBeanIsCopiedWithoutBeingDecodedAgain() {
        Supplier<List<Shop>> copies = copier(generic(List.class, Shop.class), List.of(shop(1)));
        Shop one = copies.get().get(0);
        Shop other = copies.get().get(0);
        assertSame(one, shop(1));
        assertThat(one).isNotSameAs(other);
        assertThat(one.name).isSameAs(other.name);
    }

    @Test
    void whatAConstructorPutsInATransientFieldIsMadeAnewForEachCaller() {
        Supplier<Wired> copies = copier(Wired.class, new Wired());
        assertThat(copies.get().lock).isNotNull().isNotSameAs(copies.get().lock);
    }
}
