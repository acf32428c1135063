package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.generic;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.roundTrip;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.format.Fixtures.Box;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.IdentityHashMap;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.util.LinkedCaseInsensitiveMap;

@SuppressWarnings({"UnusedVariable", "ClassCanBeStatic", "serial", "IdentityHashMapUsage"})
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

        private void readObject(ObjectInputStream in) throws IOException {
            content = in.readUTF();
        }
    }

    static class Locked {
        final Object lock = new Object();
    }

    record Key(String name) {}

    record Trimmed(String text) {
        Trimmed {
            text = text.isEmpty() ? text : text.substring(1);
        }
    }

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
    Stream<DynamicTest> whatJsonWouldChangeIsRefusedAsJsonAndKeptInBinary() {
        Counted<String> counted = new Counted<>();
        counted.total = 9;
        Set<String> caseless = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        caseless.add(SECRET);
        Type anyMap = generic(Map.class, String.class, Object.class);
        return Stream.of(
                binaryOnly(Shop.class, new Branch(), "Branch that would come back as"),
                binaryOnly(generic(List.class, Shop.class), List.of(shop(1), new Branch()), "Branch"),
                binaryOnly(Object.class, shop(1), "Shop that would come back as a java.util.LinkedHashMap"),
                binaryOnly(List.class, List.of(shop(1)), "Shop"),
                binaryOnly(
                        anyMap,
                        Map.of(SECRET, Fixtures.Status.OPEN),
                        "Status that would come back as a java.lang.String"),
                binaryOnly(anyMap, Map.of(SECRET, Map.of("@long", 1)), "would come back as a java.lang.Long"),
                binaryOnly(Packed.class, new Packed(), "serializes itself"),
                binaryOnly(generic(List.class, Long.class), List.of(1), "Long"),
                binaryOnly(generic(Map.class, Object.class, String.class), Map.of(1L, SECRET), "Long"),
                binaryOnly(generic(Map.class, Key.class, String.class), Map.of(new Key(SECRET), ""), "changed"),
                binaryOnly(anyMap, new LinkedCaseInsensitiveMap<>(), "finds its keys"),
                binaryOnly(
                        generic(Map.class, String.class, String.class),
                        Collections.singletonMap(null, SECRET),
                        "cannot be written"),
                binaryOnly(generic(Set.class, String.class), caseless, "orders"),
                binaryOnly(
                        generic(TreeMap.class, String.class, String.class),
                        new TreeMap<>(Comparator.<String>reverseOrder()),
                        "orders"),
                binaryOnly(generic(Queue.class, String.class), new PriorityQueue<>(Set.of(SECRET)), "orders"),
                binaryOnly(generic(Collection.class, String.class), Set.of(SECRET), "ArrayList"),
                binaryOnly(generic(Counted.class, String.class), counted, "content.total would come back changed"),
                binaryOnly(Comparable.class, new Key(SECRET).name(), "abstract java.lang.Comparable"),
                binaryOnly(Class.class, String.class, "no form in JSON"),
                binaryOnly(Calendar.class, Calendar.getInstance(), "no form in JSON"),
                binaryOnly(
                        generic(Map.Entry.class, String.class, Long.class),
                        new AbstractMap.SimpleEntry<>(SECRET, 1L),
                        "Entry"),
                binaryOnly(AtomicReference.class, new AtomicReference<>(shop(1)), "no form in JSON"));
    }

    @TestFactory
    Stream<DynamicTest> theJdksValuesThatAreNotSerializableAreKeptInBinary() {
        ByteBuffer buffer =
                ByteBuffer.wrap(new byte[] {1, 2, 3, 4}).position(1).limit(3).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer direct = ByteBuffer.allocateDirect(2).put(0, (byte) 7);
        return Stream.of(
                        Map.entry(Path.class, Path.of("/srv/menu.pdf")),
                        Map.entry(ByteBuffer.class, buffer),
                        Map.entry(ByteBuffer.class, buffer.asReadOnlyBuffer()),
                        Map.entry(ByteBuffer.class, direct),
                        Map.entry(IntSummaryStatistics.class, IntStream.of(1, 5).summaryStatistics()),
                        Map.entry(IntSummaryStatistics.class, new IntSummaryStatistics()),
                        Map.entry(
                                LongSummaryStatistics.class, LongStream.of(1, 5).summaryStatistics()),
                        Map.entry(
                                DoubleSummaryStatistics.class,
                                DoubleStream.of(0.1, 0.2, 0.3).summaryStatistics()))
                .map(row -> dynamicTest(row.getValue().toString(), () -> {
                    Object value = row.getValue();
                    assertRefused(ValueFormat.JSON, row.getKey(), value, "Use format auto");
                    Object back = instance()
                            .of(row.getKey())
                            .read(TYPES.of(row.getKey()).write(value), false)
                            .value();
                    if (value instanceof ByteBuffer bytes) {
                        assertThat((ByteBuffer) back)
                                .isEqualTo(bytes)
                                .extracting(
                                        Buffer::position,
                                        ByteBuffer::capacity,
                                        ByteBuffer::order,
                                        ByteBuffer::isReadOnly)
                                .containsExactly(bytes.position(), bytes.capacity(), bytes.order(), bytes.isReadOnly());
                    } else {
                        assertThat(back).hasSameClassAs(value).hasToString(value.toString());
                    }
                }));
    }

    static class Upload {
        Pattern names = Pattern.compile(".*pdf");
        Path path = Path.of("menu.pdf");
        List<Path> copies = List.of(path, Path.of("old"));
        ByteBuffer content = ByteBuffer.wrap(new byte[] {1});
        IntSummaryStatistics sizes = IntStream.of(3).summaryStatistics();
    }

    @Test
    void thoseValuesAreKeptInFieldsToo() {
        Upload upload = new Upload();
        upload.path = Path.of("new.pdf");
        upload.content = ByteBuffer.wrap(new byte[] {2});
        upload.sizes.accept(4);

        Upload back = roundTrip(Upload.class, upload);

        assertThat(back.names).hasToString(".*pdf");

        assertThat(List.of(back.path, back.copies, back.content, back.sizes.getSum()))
                .containsExactly(upload.path, upload.copies, upload.content, 7L);
    }

    private static DynamicTest binaryOnly(Type type, Object value, String reason) {
        return dynamicTest(type.getTypeName(), () -> {
            assertRefused(ValueFormat.JSON, type, value, reason);
            StoredFormat<Box<Object>> boxes = TYPES.of(generic(Box.class, type));
            Stored<Box<Object>> stored = boxes.read(boxes.write(new Box<>(value)), false);
            assertSame(boxes.copier(stored).source().get().content, value);
            assertSame(stored.value().content, value);
        });
    }

    @TestFactory
    Stream<DynamicTest> whatCannotBeCachedIsRefusedNamingTheTypeTheFieldAndAFixButNotTheValue() {
        Supplier<String> lambda = SECRET::strip;
        Object projection = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        return Stream.of(
                refused(
                        Doubling.class,
                        new Doubling(1, SECRET),
                        "content.number would come back changed. Cache a plain"),
                refused(Inner.class, new Inner(), "Make the class static"),
                refused(Supplier.class, lambda, "lambda. Mark the field transient, or copy"),
                refused(Set.class, new TreeSet<>(Comparator.comparing(String::length)), "lambda"),
                refused(Map.class, new IdentityHashMap<>(Map.of(SECRET, 1)), "Copy it into"),
                refused(Runnable.class, projection, "Return a class or a record"),
                refused(Exception.class, new IllegalStateException(SECRET), "no stored form"),
                refused(Iterator.class, List.of(SECRET).iterator(), "no stored form"),
                refused(Object.class, Stream.of(SECRET), "no stored form"));
    }

    private static DynamicTest refused(Type type, Object value, String reason) {
        return dynamicTest(type.getTypeName(), () -> {
            assertRefused(ValueFormat.AUTO, type, value, reason);
            assertRefused(ValueFormat.JSON, type, value, "");
        });
    }

    private static void assertRefused(ValueFormat form, Type type, Object value, String reason) {
        assertThatThrownBy(() -> TYPES.of(generic(Box.class, type)).in(form).write(new Box<>(value)))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContainingAll("Box", reason)
                .hasMessageNotContaining(SECRET)
                .hasNoCause();
    }

    @Test
    void aValueIsCheckedEvenIfAnotherOfItsTypeWasFine() {
        StoredFormat<Object> format = TYPES.of(generic(List.class, Trimmed.class));
        format.write(List.of(new Trimmed("")));

        assertThatThrownBy(() -> format.write(List.of(new Trimmed(SECRET))))
                .hasMessageContaining("field text would come back changed");
    }

    @Test
    void aLockThatIsNotTransientComesBackAsANewOne() {
        Locked locked = new Locked();

        assertThat(roundTrip(Locked.class, locked).lock).isNotNull().isNotSameAs(locked.lock);
    }

    @Test
    void aConstructorThatThrowsIsNamedWithoutItsMessage() {
        assertRefused(ValueFormat.JSON, Unbuildable.class, new Unbuildable(0), "cannot be rebuilt");
    }

    @Test
    void theFloatThatOlderJacksonVersionsMisreadComesBackUnchanged() {
        assertThat(roundTrip(Float.class, 7.038531e-26f)).isEqualTo(7.038531e-26f);
    }

    @Test
    void storedTextCannotChooseAnyClassForAnObjectField() {
        StoredFormat<AnyClass> type = TYPES.of(AnyClass.class);
        byte[] content = bytes("{\"thing\":{\"@class\":\"" + Shop.class.getName() + "\",\"id\":1}}");
        assertThatThrownBy(() -> type.read(content, false)).isInstanceOf(RuntimeException.class);
        assertThatThrownBy(() -> type.in(ValueFormat.JSON).write(new AnyClass()))
                .hasMessageContaining("field thing");
    }

    @Test
    void aCycleIsRefusedAsTextAndKeptInBinary() {
        Node node = new Node();
        node.left = new Node();
        node.left.right = node;
        List<Object> list = new ArrayList<>();
        list.add(list);
        for (StoredFormats types : List.of(TYPES, new StoredFormats(CacheCodec.hutool()))) {
            assertThatThrownBy(() -> types.of(Node.class).in(ValueFormat.JSON).writeExpiring(node, 1))
                    .isInstanceOf(CacheValueException.class)
                    .hasMessageContainingAll("field left.right refers back", "transient");
            assertThatThrownBy(() -> types.ofInstance(list).in(ValueFormat.JSON).write(list))
                    .hasMessageContaining("refers back");
        }
        StoredFormat<Node> nodes = TYPES.of(Node.class);
        Node back = nodes.copier(nodes.read(nodes.write(node), false)).source().get();
        assertThat(back.left.right).isSameAs(back).isNotSameAs(node);
    }

    @Test
    void nestingIsAcceptedUpToTheLimitAndRefusedAsJsonPastIt() {
        for (ValueFormat form : ValueFormat.values()) {
            assertThat(roundTrip(form, Node.class, chain(200, false)).left).isNotNull();
        }
        assertThatThrownBy(() -> TYPES.of(Node.class).in(ValueFormat.JSON).write(chain(100_000, false)))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContaining("more than 200 levels");
    }

    @Test
    void aSmallGraphThatUnfoldsIntoAHugeTreeIsRefusedAsJsonAndStaysSmallInBinary() {
        assertThatThrownBy(() -> TYPES.of(Node.class).in(ValueFormat.JSON).write(chain(100, true)))
                .hasMessageContaining("16 MiB");
        assertThat(TYPES.of(Node.class).write(chain(100, true))).hasSizeLessThan(2_000);
    }

    @Test
    void sizeIsAcceptedUpToTheLimitAndRefusedPastIt() {
        String largest = "x".repeat(StoredFormat.MAX_BYTES - 2 - Mark.LENGTH);
        StoredFormat<String> type = TYPES.<String>of(String.class).in(ValueFormat.JSON);
        assertThat(type.write(largest).length).isEqualTo(StoredFormat.MAX_BYTES);
        assertThatThrownBy(() -> type.write(largest + "x")).hasMessageContaining("16 MiB");
        assertThatThrownBy(() -> type.writeExpiring(largest, 1)).hasMessageContaining("16 MiB");
        assertThat(roundTrip(String.class, largest.substring(16))).hasSize(largest.length() - 16);
        assertThatThrownBy(() -> TYPES.of(String.class).write(largest + "x".repeat(40)))
                .hasMessageContaining("16 MiB");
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
