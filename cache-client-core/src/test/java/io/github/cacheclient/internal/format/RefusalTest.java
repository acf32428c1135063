package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.internal.format.Fixtures.Box;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.util.LinkedCaseInsensitiveMap;

@SuppressWarnings({"UnusedVariable", "ClassCanBeStatic", "serial"})
class RefusalTest {
    private static final String SECRET = "hunter2";

    static class Branch extends Shop {
        String manager = SECRET;
    }

    static class Node {
        Node left;
        Node right;
    }

    static class Counted<E> extends ArrayList<E> {
        long total;
    }

    record Doubling(int number, String note) {
        Doubling {
            number *= 2;
        }
    }

    static class Packed implements Serializable {
        transient String content = SECRET;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeUTF(content);
        }
    }

    record Key(String name) {}

    static class Unbuildable {
        String note = SECRET;

        Unbuildable() {
            throw new UnsupportedOperationException(SECRET);
        }

        Unbuildable(int unused) {}
    }

    static class AnyClass {
        @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
        Object thing = shop(1);
    }

    class Inner {
        Object outer() {
            return RefusalTest.this;
        }
    }

    @TestFactory
    Stream<DynamicTest> whatWouldComeBackChangedIsRefusedNamingTheTypeAndFieldButNotTheValue() {
        Counted<String> counted = new Counted<>();
        counted.total = 9;
        Set<String> caseless = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        caseless.add(SECRET);
        Type anyMap = generic(Map.class, String.class, Object.class);
        Supplier<String> lambda = SECRET::strip;
        return Stream.of(
                refused(Shop.class, new Branch(), "Branch that would come back as"),
                refused(generic(List.class, Shop.class), List.of(shop(1), new Branch()), "Branch"),
                refused(Object.class, shop(1), "Shop that would come back as a java.util.LinkedHashMap"),
                refused(List.class, List.of(shop(1)), "Shop"),
                refused(
                        anyMap,
                        Map.of(SECRET, Fixtures.Status.OPEN),
                        "Status that would come back as a java.lang.String"),
                refused(anyMap, Map.of(SECRET, Map.of("@long", 1)), "would come back as a java.lang.Long"),
                refused(Packed.class, new Packed(), "serializes its transient fields"),
                refused(generic(List.class, Long.class), List.of(1), "Long"),
                refused(generic(Map.class, Object.class, String.class), Map.of(1L, SECRET), "Long"),
                refused(generic(Map.class, Key.class, String.class), Map.of(new Key(SECRET), ""), "changed"),
                refused(anyMap, new LinkedCaseInsensitiveMap<>(), "finds its keys"),
                refused(
                        generic(Map.class, String.class, String.class),
                        Collections.singletonMap(null, SECRET),
                        "cannot be written"),
                refused(generic(Set.class, String.class), caseless, "comparator"),
                refused(
                        generic(TreeMap.class, String.class, String.class),
                        new TreeMap<>(Comparator.<String>reverseOrder()),
                        "comparator"),
                refused(generic(Queue.class, String.class), new PriorityQueue<>(Set.of(SECRET)), "comparator"),
                refused(generic(Collection.class, String.class), Set.of(SECRET), "ArrayList"),
                refused(generic(Counted.class, String.class), counted, "content.total would come back changed"),
                refused(Doubling.class, new Doubling(1, SECRET), "content.number would come back changed"),
                refused(Unbuildable.class, new Unbuildable(0), "cannot be rebuilt"),
                refused(Inner.class, new Inner(), "Make the class static"),
                refused(Supplier.class, lambda, "lambda"),
                refused(Comparable.class, new Key(SECRET).name(), "abstract java.lang.Comparable"),
                refused(Exception.class, new IllegalStateException(SECRET), "no stored form"),
                refused(Iterator.class, List.of(SECRET).iterator(), "no stored form"),
                refused(Class.class, String.class, "no stored form"),
                refused(AtomicReference.class, new AtomicReference<>(SECRET), "no stored form"));
    }

    private static DynamicTest refused(Type type, Object value, String reason) {
        return dynamicTest(
                type.getTypeName(),
                () -> assertThatThrownBy(
                                () -> TYPES.of(generic(Box.class, type)).write(new Box<>(value)))
                        .isInstanceOf(CacheValueException.class)
                        .hasMessageContainingAll("Box", "field content", reason)
                        .hasMessageNotContaining(SECRET)
                        .hasNoCause());
    }

    @Test
    void aSubclassIsRefusedEvenAfterTheDeclaredClassWasAccepted() {
        StoredFormat<Shop> type = TYPES.of(Shop.class);
        type.write(shop(1));
        assertThatThrownBy(() -> type.write(new Branch())).hasMessageContaining("Branch");
    }

    @Test
    void theFloatThatOlderJacksonVersionsMisreadIsNeverReturnedChanged() {
        float roundsTwice = 7.038531e-26f;
        try {
            assertThat(roundTrip(Float.class, roundsTwice)).isEqualTo(roundsTwice);
        } catch (CacheValueException refused) {
            assertThat(refused).hasMessageContaining("would come back changed");
        }
    }

    @Test
    void storedTextCannotChooseAnyClassForAnObjectField() {
        StoredFormat<AnyClass> type = TYPES.of(AnyClass.class);
        byte[] content = bytes("{\"thing\":{\"@class\":\"" + Shop.class.getName() + "\",\"id\":1}}");
        assertThatThrownBy(() -> type.read(content, false)).isInstanceOf(RuntimeException.class);
        assertThatThrownBy(() -> type.write(new AnyClass())).hasMessageContaining("field thing");
    }

    @Test
    void aCycleIsRefusedByEitherCodec() {
        Node node = new Node();
        node.left = new Node();
        node.left.right = node;
        List<Object> list = new ArrayList<>();
        list.add(list);
        for (StoredFormats types : List.of(TYPES, new StoredFormats(CacheCodec.hutool()))) {
            assertThatThrownBy(() -> types.of(Node.class).writeExpiring(node, 1))
                    .isInstanceOf(CacheValueException.class)
                    .hasMessageContainingAll("field left.right refers back", "transient");
            assertThatThrownBy(() -> types.ofInstance(list).write(list)).hasMessageContaining("refers back");
        }
    }

    @Test
    void nestingIsAcceptedUpToTheLimitAndRefusedPastIt() {
        assertThat(roundTrip(Node.class, chain(200, false)).left).isNotNull();
        assertThatThrownBy(() -> TYPES.of(Node.class).write(chain(100_000, false)))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContaining("more than 200 levels");
    }

    @Test
    void aSmallGraphThatUnfoldsIntoAHugeTreeIsRefused() {
        assertThatThrownBy(() -> TYPES.of(Node.class).write(chain(100, true))).hasMessageContaining("16 MiB");
    }

    @Test
    void sizeIsAcceptedUpToTheLimitAndRefusedPastIt() {
        String largest = "x".repeat(StoredFormat.MAX_BYTES - 2);
        StoredFormat<String> type = TYPES.of(String.class);
        assertThat(type.write(largest).length).isEqualTo(StoredFormat.MAX_BYTES);
        assertThatThrownBy(() -> type.write(largest + "x")).hasMessageContaining("16 MiB");
        assertThatThrownBy(() -> type.writeExpiring(largest, 1)).hasMessageContaining("16 MiB");
    }

    @Test
    void storedTextThatIsNestedWithoutEndIsUndecodable() {
        byte[] deep = bytes("{\"left\":".repeat(100_000));
        assertThatThrownBy(() -> TYPES.of(Node.class).read(deep, false)).isInstanceOf(RuntimeException.class);
    }

    private static Node chain(int length, boolean forked) {
        Node head = null;
        for (int i = 0; i < length; i++) {
            Node node = new Node();
            node.left = head;
            node.right = forked ? head : null;
            head = node;
        }
        return head;
    }
}
