package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.TYPES;

import io.github.cacheclient.ValueFormat;
import java.nio.ByteBuffer;
import org.apache.fory.Fory;

/** Makes the entries that someone who can write to Redis could. */
final class Forgeries {

    /** What precedes Fory's bytes in an entry that admits to no class and no constant, and is not flat. */
    static final int EMPTY_PREAMBLE = 5;

    static {
        // The codec ends Fory's thread only if it is the first to use Fory, which in its own jar it always is.
        TYPES.of(Long.class).in(ValueFormat.BINARY).write(1L);
    }

    private Forgeries() {}

    /** Returns an entry with a sound header, around what an unrestricted Fory writes. */
    static byte[] forged(Object value) {
        byte[] objects = Fory.builder()
                .withXlang(false)
                .withCompatible(false)
                .withRefTracking(true)
                .withStringCompressed(true)
                .withCodegen(false)
                .registerGuavaTypes(false)
                .requireClassRegistration(false)
                .build()
                .serialize(value);
        return sealed(ByteBuffer.allocate(EMPTY_PREAMBLE + objects.length)
                .position(EMPTY_PREAMBLE)
                .put(objects)
                .array());
    }

    static byte[] sealed(byte[] body) {
        return new BinaryHeader(Stored.NEVER, 0).before(body, Mark.NO_GENERATION);
    }

    /** An error, such as running out of memory, fails the test. */
    static Object readOrMiss(StoredFormat<?> format, byte[] content) {
        try {
            return format.read(content, false).value();
        } catch (RuntimeException miss) {
            return null;
        }
    }
}
