package io.github.cacheclient.internal.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a class that serializes itself gives to Java serialization, one level deep. This shows the objects inside a
 * class whose fields are closed to us or say nothing. The stream is never stored or read.
 *
 * @param written the class, or that of the stand-in that it writes
 * @param primitives the stream, with null for each object
 * @param scalars the text, numbers and times among those objects
 * @param parts the other objects, in order
 */
public record SerialForm(Class<?> written, ByteBuffer primitives, Set<Object> scalars, List<Object> parts) {
    public static SerialForm of(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Class<?>> written = new ArrayList<>(1);
        Set<Object> scalars = new HashSet<>();
        List<Object> parts = new ArrayList<>();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {

            {
                enableReplaceObject(true);
            }

            @Override
            protected @Nullable Object replaceObject(Object part) {
                if (written.isEmpty()) {
                    written.add(part.getClass());
                    return part;
                } else if (part.getClass().getName().equals("java.time.Ser")) {
                    scalars.add(of(part));
                } else if (part instanceof Date
                        || (Kind.isJdk(part.getClass()) && Scalars.isImmutable(part.getClass()))) {
                    scalars.add(part);
                } else {
                    parts.add(part);
                }
                return null;
            }
        }) {
            out.writeObject(value);
        } catch (IOException | RuntimeException e) {
            throw UnstorableValue.behind(
                    e, "holds a " + value.getClass().getName() + " that fails to serialize itself");
        }
        return new SerialForm(
                written.isEmpty() ? value.getClass() : written.get(0),
                ByteBuffer.wrap(bytes.toByteArray()),
                scalars,
                parts);
    }
}
