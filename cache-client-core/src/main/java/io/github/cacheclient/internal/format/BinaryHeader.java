package io.github.cacheclient.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.cacheclient.internal.codec.UnstorableValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * What precedes a binary value: {@code !bin1:}, then three big-endian longs. The first is a hash of the generation and
 * of the CRC-32C of all that follows it. The digit is a version. The colon makes every parser of format 1 fail, even
 * Hutool's, which would take {@code !bin1} alone for a string.
 *
 * @param expireAt the logical expiry in epoch milliseconds, or {@link Stored#NEVER}
 * @param typeId the id of the declared type that wrote the value
 */
record BinaryHeader(long expireAt, long typeId) {
    private static final byte[] PREFIX = "!bin1:".getBytes(US_ASCII);
    private static final int CHECKED_FROM = PREFIX.length + Long.BYTES;

    static final int LENGTH = CHECKED_FROM + 2 * Long.BYTES;

    byte[] before(byte[] value, long generation) {
        ByteBuffer content = ByteBuffer.allocate(LENGTH + value.length);
        content.put(PREFIX).putLong(0).putLong(expireAt).putLong(typeId).put(value);
        return content.putLong(PREFIX.length, markOf(content.array(), generation))
                .array();
    }

    static boolean starts(byte[] content) {
        return content.length >= LENGTH && Arrays.equals(content, 0, PREFIX.length, PREFIX, 0, PREFIX.length);
    }

    /** Takes content that {@link #starts} with a header. */
    static BinaryHeader read(byte[] content, long generation) {
        ByteBuffer header = ByteBuffer.wrap(content).position(PREFIX.length);
        if (header.getLong() != markOf(content, generation)) {
            throw new UnstorableValue("is damaged, or of another generation");
        }
        return new BinaryHeader(header.getLong(), header.getLong());
    }

    static long uncheckedExpiry(byte[] content) {
        return ByteBuffer.wrap(content).getLong(CHECKED_FROM);
    }

    private static long markOf(byte[] content, long generation) {
        CRC32C checksum = new CRC32C();
        checksum.update(content, CHECKED_FROM, content.length - CHECKED_FROM);
        return Mark.hash(checksum.getValue(), generation);
    }
}
