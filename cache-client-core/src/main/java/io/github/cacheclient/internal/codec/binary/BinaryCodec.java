package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.RoundTripCheck;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NativeDetector;

/**
 * Writes and reads the binary values of one class loader. Fory is not touched until a value needs it. Thread-safe.
 *
 * <p>A value's bytes are the number of its classes that are not the JDK's, a fingerprint of each, and then Fory's. A
 * reader that lacks a fingerprint has not met that class or has another version of it, and reads no further.
 */
public final class BinaryCodec {
    private final KnownTypes known = new KnownTypes();
    private final ForyPool pool;

    public BinaryCodec(ClassLoader loader) {
        this.pool = new ForyPool(loader, known);
    }

    /** Starts Fory when it is first used. */
    private static final class Support {
        static final @Nullable String PROBLEM = probe();

        private static @Nullable String probe() {
            if (NativeDetector.inNativeImage()) {
                return "which a native image does not have";
            }
            try {
                ForyPool probe = new ForyPool(BinaryCodec.class.getClassLoader(), new KnownTypes());
                probe.read(probe.write(new AbstractMap.SimpleEntry<>("key", "value")), 0);
                return null;
            } catch (RuntimeException | LinkageError e) {
                return "for which this JVM must be started with --add-opens=java.base/java.lang.invoke=ALL-UNNAMED";
            }
        }
    }

    public KnownTypes known() {
        return known;
    }

    /** Returns a value's bytes, or throws {@link UnstorableValue} if they would not give it back. */
    public byte[] encode(Object value, Declared declared) {
        PlainGraph graph = new PlainGraph(true);
        try {
            return encode(value, declared, graph);
        } catch (UnstorableValue refusal) {
            if (!graph.metCustomContainer()) {
                throw refusal;
            }
            // The content of a container is still all that its declared type promises.
            return encode(value, declared, new PlainGraph(false));
        }
    }

    private byte[] encode(Object value, Declared declared, PlainGraph graph) {
        Object plain = Objects.requireNonNull(graph.visit(value, declared));
        requireSupport();
        graph.classes().forEach(known::learn);
        long[] fingerprints = graph.classes().stream()
                .filter(type -> !Kind.isJdk(type) && !type.isArray())
                .mapToLong(ClassTraits::fingerprintOf)
                .sorted()
                .toArray();
        byte[] objects;
        try {
            objects = pool.write(plain);
        } catch (RuntimeException e) {
            throw UnstorableValue.behind(
                    e,
                    "cannot be written in binary, as when a collection holds another class than its field declares. Correct the declaration, or copy the data into a DTO");
        }
        if (objects.length > GraphCheck.MAX_BYTES) {
            throw UnstorableValue.tooLarge();
        }
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Long.BYTES * fingerprints.length + objects.length);
        bytes.putInt(fingerprints.length);
        Arrays.stream(fingerprints).forEach(bytes::putLong);
        RoundTripCheck.requireSameGraph(value, decode(bytes.put(objects).array(), 0));
        return bytes.array();
    }

    /** Decodes the rest of the content. Any runtime exception means that it is undecodable. */
    public Object decode(byte[] content, int offset) {
        ByteBuffer bytes = ByteBuffer.wrap(content).position(offset);
        for (int classes = bytes.getInt(); classes > 0; classes--) {
            if (!known.hasFingerprint(bytes.getLong())) {
                throw new UnstorableValue("holds a class that has changed, or that this instance has not met");
            }
        }
        requireSupport();
        try {
            return Objects.requireNonNull(pool.read(content, bytes.position()));
        } catch (RuntimeException e) {
            throw UnstorableValue.behind(e, "cannot be rebuilt from its binary form");
        }
    }

    private static void requireSupport() {
        if (Support.PROBLEM != null) {
            throw new UnstorableValue("needs the binary form, " + Support.PROBLEM);
        }
    }
}
