package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;
import static io.github.cacheclient.internal.format.Fixtures.bytes;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static io.github.cacheclient.internal.format.Fixtures.isBinary;
import static io.github.cacheclient.internal.format.Fixtures.shop;
import static io.github.cacheclient.internal.format.Forgeries.forged;
import static io.github.cacheclient.internal.format.Forgeries.readOrMiss;
import static io.github.cacheclient.internal.format.Forgeries.sealed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.sun.management.ThreadMXBean;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.format.Fixtures.Shop;
import io.github.cacheclient.internal.format.Fixtures.Status;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Hashtable;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.fory.type.unsigned.UInt8;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a key holds is a value or a miss: it chooses no class, and claims no more memory than its size allows. */
@SuppressWarnings({"JdkObsolete", "ArrayRecordComponent"})
class UntrustedBytesTest {
    private static final AtomicInteger STRANGERS = new AtomicInteger();

    static class Stranger {
        Stranger() {
            STRANGERS.incrementAndGet();
        }
    }

    record Basket(
            List<Shop> shops, Map<String, Object> notes, Set<Status> states, long[] counts, Optional<String> code) {}

    private static Basket basket() {
        return new Basket(
                List.of(shop(1), shop(2)),
                Map.of("a", List.of(1L, "b")),
                Set.of(Status.OPEN),
                new long[] {1, 2},
                Optional.of("c"));
    }

    private static byte[] body(byte[] content) {
        return Arrays.copyOfRange(content, BinaryHeader.LENGTH, content.length);
    }

    @Test
    void aClassThatTheReaderHasNotMetIsNeitherLoadedNorInstantiated() {
        Stranger stranger = new Stranger();
        List<byte[]> entries = List.of(
                TYPES.of(Object.class).write(stranger),
                TYPES.of(Stranger.class).write(stranger),
                forged(stranger),
                forged(List.of(stranger)),
                forged(new Stranger[0]),
                forged(Stranger.class));
        List<String> asked = classesAskedFor(() -> {
            StoredFormat<Object> reader = instance().of(Object.class);
            int before = STRANGERS.get();
            assertThat(entries)
                    .allSatisfy(content -> assertThatThrownBy(() -> reader.read(content, false))
                            .isInstanceOf(UnstorableValue.class));
            assertThat(STRANGERS).hasValue(before);
        });
        assertThat(asked).noneMatch(name -> name.contains("Stranger"));

        StoredFormat<Object> taught = instance().of(Object.class);
        taught.write(stranger);
        assertThat(taught.read(forged(stranger), false).value()).isInstanceOf(Stranger.class);
    }

    /** Runs the reads with a context class loader that notes each name that it is asked to load. */
    private static List<String> classesAskedFor(Runnable reads) {
        List<String> asked = new ArrayList<>();
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(new ClassLoader(usual) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name, resolve);
            }
        });
        try {
            reads.run();
        } finally {
            thread.setContextClassLoader(usual);
        }
        return asked;
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface Parcel {}

    static class Crate<T> implements Parcel {
        T content;
    }

    static class NeverUsed {
        static {
            STRANGERS.incrementAndGet();
        }
    }

    @Test
    void aTypeIdLoadsAndBuildsNothingButASubtype() {
        StoredFormat<Parcel> format = TYPES.of(Parcel.class);
        String crate = Crate.class.getName();
        int before = STRANGERS.get();

        List<String> asked = classesAskedFor(() -> {
            for (String id : List.of(NeverUsed.class.getName(), crate + "<" + Stranger.class.getName() + ">")) {
                assertThat(readOrMiss(format, bytes("{\"@class\":\"" + id + "\",\"content\":{}}")))
                        .isNull();
            }
            assertThat(readOrMiss(format, bytes("{\"@class\":\"" + crate + "\"}")))
                    .isInstanceOf(Crate.class);
        });

        assertThat(asked).containsExactly(crate);
        assertThat(STRANGERS).hasValue(before);
    }

    @TestFactory
    Stream<DynamicTest> theJdksClassesThatAreNotPlainDataAreNotInstantiated() {
        Supplier<String> lambda = (Supplier<String> & Serializable) () -> "";
        StoredFormat<Object> reader = instance().of(Object.class);
        assertThat(reader.read(forged(new ArrayList<>(List.of(1L))), false).value())
                .isEqualTo(List.of(1L));
        return Stream.of(
                        new IllegalStateException(),
                        new ArrayBlockingQueue<>(2, false, List.of(1)),
                        new LinkedBlockingQueue<>(List.of(1)),
                        UInt8.valueOf(1),
                        lambda,
                        Pattern.compile("a"),
                        new Hashtable<>(),
                        new java.io.File("x"))
                .map(value -> dynamicTest(
                        value.getClass().getName(),
                        () -> assertThatThrownBy(() -> reader.read(forged(value), false))
                                .isInstanceOf(UnstorableValue.class)));
    }

    @Test
    void aLengthThatTheEntryCannotBackAllocatesNothing() {
        StoredFormat<Object> format = TYPES.of(Object.class);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<Object> value = List.of(
                basket(),
                new Object[] {"é中"},
                new byte[] {1},
                new ArrayDeque<>(List.of(1)),
                new BigInteger("9".repeat(30)),
                new BitSet());
        byte[] body = body(format.in(ValueFormat.BINARY).write(value));
        // A hundred million, as a variable-length number and as a fixed one.
        for (byte[] length :
                List.of(HexFormat.of().parseHex("80c2d72f"), HexFormat.of().parseHex("00e1f505"))) {
            for (int at = 0; at + length.length <= body.length; at++) {
                byte[] claimed = body.clone();
                System.arraycopy(length, 0, claimed, at, length.length);
                long before = threads.getCurrentThreadAllocatedBytes();

                readOrMiss(format, sealed(claimed));

                assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(StoredFormat.MAX_BYTES);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"JSON", "BINARY"})
    void anyMutationOfAnEntryIsAValueOrAMiss(ValueFormat form) {
        StoredFormat<Basket> format = TYPES.<Basket>of(Basket.class).in(form);
        Random random = new Random(13);
        int misses = 0;
        for (byte[] content : List.of(format.write(basket()), format.writeExpiring(basket(), 1_700_000_000_000L))) {
            for (int i = 0; i < 3_000; i++) {
                byte[] mutated = mutate(content, random);
                Object value = readOrMiss(format, mutated);
                misses += value == null ? 1 : 0;
                if (value != null && isBinary(mutated)) {
                    assertThat(mutated).isEqualTo(content);
                }
                if (form == ValueFormat.BINARY) {
                    readOrMiss(format, sealed(mutate(body(content), random)));
                }
            }
        }
        assertThat(misses).isGreaterThan(3_000);
    }

    @Test
    void anyChangeToAMarksHashIsAMiss() {
        StoredFormat<Shop> format = TYPES.of(Shop.class);
        byte[] content = format.write(shop(1));
        for (int at = content.length - 20; at < content.length; at++) {
            byte[] changed = content.clone();
            changed[at] = (byte) (changed[at] == ' ' ? '\n' : ' ');

            assertThat(readOrMiss(format, changed)).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"!", "!bin1:", "!bin2:0123456789012345678901234567890123456789", "!tag", "!none:1"})
    void aFormFromALaterReleaseIsAMissUnderEitherCodec(String content) {
        for (StoredFormats formats : List.of(TYPES, new StoredFormats(CacheCodec.hutool()))) {
            assertThatThrownBy(() -> formats.of(String.class).read(bytes(content), false))
                    .isInstanceOf(UnstorableValue.class);
        }
    }

    /** Half of the changes fall near an end, where the header, the envelope and the mark are. */
    private static byte[] mutate(byte[] content, Random random) {
        byte[] mutated = content.clone();
        for (int changes = 1 + random.nextInt(3); changes > 0 && mutated.length > 0; changes--) {
            int near = random.nextInt(Math.min(mutated.length, 64));
            int at = random.nextBoolean()
                    ? random.nextInt(mutated.length)
                    : random.nextBoolean() ? near : mutated.length - 1 - near;
            switch (random.nextInt(5)) {
                case 0 -> mutated[at] = (byte) random.nextInt();
                case 1 -> mutated[at] ^= (byte) (1 << random.nextInt(8));
                case 2 -> mutated[at] = bytes(" \t\r\n{}\":,0!")[random.nextInt(11)];
                case 3 -> mutated = Arrays.copyOf(mutated, at);
                default ->
                    mutated = ByteBuffer.allocate(mutated.length - 1)
                            .put(mutated, 0, at)
                            .put(mutated, at + 1, mutated.length - at - 1)
                            .array();
            }
        }
        return mutated;
    }
}
