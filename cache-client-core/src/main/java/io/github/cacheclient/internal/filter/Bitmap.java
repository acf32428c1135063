package io.github.cacheclient.internal.filter;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.internal.redis.Request;
import java.util.Locale;
import java.util.UUID;

/**
 * The stored form of a filter: a header of 128 ASCII bytes, then the bits. The header holds, at fixed widths, the shape
 * (32), the id of the server process that it was built on (40), the build's start in epoch ms (16) and its token (40).
 */
final class Bitmap {
    static final int HEADER_BYTES = 128;

    private static final double LN_2 = Math.log(2);

    private final int bits;
    private final int hashes;
    private final String shapeText;

    Bitmap(RegionSettings.Bloom settings) {
        // These are the optimal sizes. The order of the operations decides their rounding, and so the stored shape.
        int ids = settings.expectedIds();
        this.bits = (int) Math.ceil(ids * Math.log(settings.falsePositiveRate()) / (-LN_2 * LN_2));
        this.hashes = (int) Math.round(LN_2 * bits / ids);
        this.shapeText = field("bloom1 " + bits + " " + hashes, 32);
    }

    /** The start of the header of a bitmap that ids can be added to. */
    String shape() {
        return shapeText;
    }

    /** The start of the header of a bitmap that can be trusted on {@code server}. */
    String trustedOn(String server) {
        return shapeText + field(server, 40);
    }

    String newHeader(String server, long builtAtMillis) {
        return trustedOn(server)
                + String.format(Locale.ROOT, "%016d", builtAtMillis)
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
        long[] hash = Murmur3.hash(Request.bytes(id));
        long start = Long.remainderUnsigned(hash[0], bits);
        long stride = Long.remainderUnsigned(hash[1], bits);
        long[] offsets = new long[hashes];
        for (int i = 0; i < hashes; i++) {
            // Enhanced double hashing: the cubic term keeps a stride of 0 from giving one bit over and over.
            offsets[i] = 8L * HEADER_BYTES + Math.floorMod(start - i * stride + (i * i * i - i) / 6, bits);
        }
        return offsets;
    }

    /** An empty bitmap with a blank header, which merging with the staging bitmap fills in. */
    byte[] blank() {
        return new byte[HEADER_BYTES + bits / 8 + 1];
    }

    void add(byte[] bitmap, String id) {
        for (long offset : offsets(id)) {
            // Redis counts from a byte's most significant bit.
            bitmap[(int) (offset / 8)] |= (byte) (0x80 >> (offset % 8));
        }
    }

    double fill(long bitsSet) {
        return (double) bitsSet / bits;
    }

    double falsePositiveRate(double fill) {
        return Math.pow(fill, hashes);
    }
}
