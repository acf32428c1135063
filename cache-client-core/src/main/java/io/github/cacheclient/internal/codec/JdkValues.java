package io.github.cacheclient.internal.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's classes that are data but are not {@code Serializable}, and the single values that each is stored as. */
public final class JdkValues {

    private record Form<T>(Class<T> type, Function<T, List<Object>> toParts, Function<List<?>, T> fromParts) {

        List<Object> partsOf(Object value) {
            return toParts.apply(type.cast(value));
        }
    }

    private static final List<Form<?>> FORMS = List.of(
            new Form<>(Path.class, JdkValues::partsOfPath, parts -> Path.of((String) parts.get(0))),
            new Form<>(ByteBuffer.class, JdkValues::partsOfBuffer, JdkValues::buffer),
            new Form<>(
                    IntSummaryStatistics.class,
                    sums -> List.of(sums.getCount(), sums.getMin(), sums.getMax(), sums.getSum()),
                    parts -> new IntSummaryStatistics(
                            (Long) parts.get(0), (Integer) parts.get(1), (Integer) parts.get(2), (Long) parts.get(3))),
            new Form<>(
                    LongSummaryStatistics.class,
                    sums -> List.of(sums.getCount(), sums.getMin(), sums.getMax(), sums.getSum()),
                    parts -> new LongSummaryStatistics(
                            (Long) parts.get(0), (Long) parts.get(1), (Long) parts.get(2), (Long) parts.get(3))),
            new Form<>(
                    DoubleSummaryStatistics.class,
                    sums -> List.of(sums.getCount(), sums.getMin(), sums.getMax(), sums.getSum()),
                    parts -> new DoubleSummaryStatistics(
                            (Long) parts.get(0), (Double) parts.get(1), (Double) parts.get(2), (Double) parts.get(3))));

    private JdkValues() {}

    /** Returns the classes of the instances that are read back. */
    public static Stream<Class<?>> classes() {
        ByteBuffer buffer = ByteBuffer.allocate(0);
        return Stream.concat(
                FORMS.stream().map(Form::type),
                Stream.of(Path.of(""), buffer, buffer.asReadOnlyBuffer()).map(Object::getClass));
    }

    public static boolean include(Class<?> type) {
        return formOf(type) != null;
    }

    /** Returns null for a value of any other class. */
    public static @Nullable List<Object> partsOf(Object value) {
        Form<?> form = formOf(value.getClass());
        return form == null ? null : form.partsOf(value);
    }

    public static Object rebuild(Class<?> type, List<?> parts) {
        return Objects.requireNonNull(formOf(type)).fromParts.apply(parts);
    }

    private static @Nullable Form<?> formOf(Class<?> type) {
        for (Form<?> form : FORMS) {
            if (form.type.isAssignableFrom(type) && Kind.isJdk(type)) {
                return form;
            }
        }
        return null;
    }

    private static List<Object> partsOfPath(Path path) {
        if (!path.getFileSystem().equals(Path.of("").getFileSystem())) {
            throw new UnstorableValue("holds a Path of another file system than the default one. Cache its URI");
        }
        return List.of(path.toString());
    }

    private static List<Object> partsOfBuffer(ByteBuffer buffer) {
        if (buffer.capacity() > GraphCheck.MAX_BYTES) {
            throw UnstorableValue.tooLarge();
        }
        byte[] content = new byte[buffer.capacity()];
        buffer.duplicate().clear().get(content);
        return List.of(
                content,
                buffer.position(),
                buffer.limit(),
                buffer.order() == ByteOrder.BIG_ENDIAN,
                buffer.isReadOnly());
    }

    private static ByteBuffer buffer(List<?> parts) {
        ByteBuffer buffer = ByteBuffer.wrap((byte[]) parts.get(0))
                .limit((Integer) parts.get(2))
                .position((Integer) parts.get(1));
        return ((Boolean) parts.get(4) ? buffer.asReadOnlyBuffer() : buffer)
                .order((Boolean) parts.get(3) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }
}
