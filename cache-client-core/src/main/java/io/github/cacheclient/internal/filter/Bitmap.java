package io.github.cacheclient.internal.filter;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.internal.redis.Request;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Shape;

/**
 * The stored form of a filter: a header of 128 ASCII bytes, then the bits. The header holds, at fixed widths, the shape
 * (32), the id of the server process that it was built on (40), the build's start in epoch ms (16) and its token (40).
 */
final class Bitmap {
    static final int HEADER_BYTES = 128;

    private final Shape shape;
    private final String shapeText;

    Bitmap(RegionSettings.Bloom settings) {
        this.shape = Shape.fromNP(settings.expectedIds(), settings.falsePositiveRate());
        this.shapeText = field("bloom1 " + shape.getNumberOfBits() + " " + shape.getNumberOfHashFunctions(), 32);
    }

    /** The start of the header of a bitmap that ids can be added to. */
    String shape() {
        return shapeText;
    }

    /** The start of the header of a bitmap that can be trusted on {@code server}. */
    String trustedOn(String server) {
        return shapeText + field(server, 40);
    }

    String newHeader(String server) {
        return trustedOn(server)
                + String.format(Locale.ROOT, "%016d", System.currentTimeMillis())
                + field(UUID.randomUUID().toString(), 40);
    }

    static long builtAt(String header) {
        return Long.parseLong(header, 72, 88, 10);
    }

    private static String field(String text, int width) {
        return (text + " ".repeat(width)).substring(0, width);
    }

    /** The bit offsets that stand for {@code id}. */
    long[] offsets(String id) {
        long[] hash = MurmurHash3.hash128x64(Request.bytes(id));
        int[] indices =
                new EnhancedDoubleHasher(hash[0], hash[1]).indices(shape).asIndexArray();
        long[] offsets = new long[indices.length];
        for (int i = 0; i < indices.length; i++) {
            offsets[i] = 8L * HEADER_BYTES + indices[i];
        }
        return offsets;
    }

    /** An empty bitmap with a blank header, which merging with the staging bitmap fills in. */
    byte[] blank() {
        return new byte[HEADER_BYTES + shape.getNumberOfBits() / 8 + 1];
    }

    void add(byte[] bitmap, String id) {
        for (long offset : offsets(id)) {
            // Redis counts from a byte's most significant bit.
            bitmap[(int) (offset / 8)] |= (byte) (0x80 >> (offset % 8));
        }
    }

    double fill(long bitsSet) {
        return (double) bitsSet / shape.getNumberOfBits();
    }

    double falsePositiveRate(double fill) {
        return Math.pow(fill, shape.getNumberOfHashFunctions());
    }
}
