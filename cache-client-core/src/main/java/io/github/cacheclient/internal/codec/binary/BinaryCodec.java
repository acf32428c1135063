package io.github.cacheclient.internal.codec.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cacheclient.internal.codec.ConstantState;
import io.github.cacheclient.internal.codec.Constants;
import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.Decoded;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.RoundTripCheck;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NativeDetector;

/**
 * Writes and reads the binary values of one class loader. Fory is not touched until a value needs it. Thread-safe.
 *
 * <p>A value's bytes are these, in order.
 *
 * <ol>
 *   <li>The number of its classes that are not the JDK's, and a fingerprint of each. A reader that lacks a fingerprint
 *       has not met that class or has another version of it, and reads no further.
 *   <li>The number of its constants, the name of each, and if there are any, the hash of their {@link ConstantState}.
 *   <li>Whether it is a {@link FlatGraph}.
 *   <li>Fory's bytes, in which the constants are references to objects that have been read already.
 * </ol>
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
                probe.read(probe.write(new AbstractMap.SimpleEntry<>("key", "value"), List.of()), 0, List.of(), false);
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
    public byte[] encode(Object value, Declared declared, Constants constants) {
        PlainGraph graph = PlainGraph.of(value, declared, constants);
        requireSupport();
        graph.classes().forEach(known::learn);
        if (!graph.mustBeFlat()) {
            try {
                return checked(value, graph, false, constants);
            } catch (UnstorableValue nested) {
                // Fory follows references in an order of its own, in which the graph may be deeper than it was for us.
            }
        }
        return checked(value, graph, true, constants);
    }

    private byte[] checked(Object value, PlainGraph graph, boolean flat, Constants constants) {
        List<Object> held = List.copyOf(graph.constants().values());
        byte[] objects;
        try {
            objects = pool.write(flat ? graph.flatten() : graph.root(), held);
        } catch (RuntimeException e) {
            throw UnstorableValue.behind(
                    e,
                    "cannot be written in binary, as when a collection holds another class than its field declares. Correct the declaration, or copy the data into a DTO");
        }
        if (objects.length > GraphCheck.MAX_BYTES) {
            throw UnstorableValue.tooLarge();
        }
        long[] fingerprints = graph.classes().stream()
                .filter(type -> !Kind.isJdk(type) && !type.isArray())
                .mapToLong(ClassTraits::fingerprintOf)
                .sorted()
                .toArray();
        List<byte[]> names = graph.constants().keySet().stream()
                .map(name -> name.getBytes(UTF_8))
                .toList();
        int constantBytes =
                names.stream().mapToInt(name -> Character.BYTES + name.length).sum()
                        + (names.isEmpty() ? 0 : Long.BYTES);
        ByteBuffer bytes = ByteBuffer.allocate(
                2 * Character.BYTES + Long.BYTES * fingerprints.length + constantBytes + 1 + objects.length);
        bytes.putChar((char) fingerprints.length);
        Arrays.stream(fingerprints).forEach(bytes::putLong);
        bytes.putChar((char) names.size());
        names.forEach(name -> bytes.putChar((char) name.length).put(name));
        if (!held.isEmpty()) {
            bytes.putLong(ConstantState.of(held));
        }
        bytes.put((byte) (flat ? 1 : 0)).put(objects);
        RoundTripCheck.requireSameGraph(
                value, decode(bytes.array(), 0, constants).value(), held);
        return bytes.array();
    }

    /** Decodes the rest of the content. Any runtime exception means that it is undecodable. */
    public Decoded decode(byte[] content, int offset, Constants constants) {
        ByteBuffer bytes = ByteBuffer.wrap(content).position(offset);
        Class<?>[] classes = new Class<?>[bytes.getChar()];
        Arrays.setAll(classes, unused -> known.withFingerprint(bytes.getLong()));
        List<Object> held = new ArrayList<>();
        String last = "";
        for (int count = bytes.getChar(); count > 0; count--) {
            byte[] text = new byte[bytes.getChar()];
            bytes.get(text);
            String name = new String(text, UTF_8);
            if (name.compareTo(last) <= 0) {
                throw new UnstorableValue("names its constants out of order");
            }
            held.add(constants.named(name, classes));
            last = name;
        }
        long state = held.isEmpty() ? 0 : bytes.getLong();
        boolean flat = bytes.get() != 0;
        requireSupport();
        try {
            Object value = Objects.requireNonNull(pool.read(content, bytes.position(), held, flat));
            return new Decoded(value, held, () -> held.isEmpty() || ConstantState.of(held) == state);
        } catch (RuntimeException e) {
            throw UnstorableValue.behind(
                    e,
                    "cannot be rebuilt from its binary form. Copy the data into a DTO of plain classes and containers");
        }
    }

    private static void requireSupport() {
        if (Support.PROBLEM != null) {
            throw new UnstorableValue("needs the binary form, " + Support.PROBLEM);
        }
    }
}
