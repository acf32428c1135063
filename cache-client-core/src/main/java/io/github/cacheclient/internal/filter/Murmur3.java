package io.github.cacheclient.internal.filter;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * MurmurHash3 in its 128-bit form for x64, with seed 0. Stored filters depend on every bit of it, so it does not come
 * from a library whose version the application chooses.
 */
final class Murmur3 {
    private static final int BLOCK_BYTES = 16;
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;

    private Murmur3() {}

    /** Returns the two halves of the hash. */
    static long[] hash(byte[] bytes) {
        // The zeros pad the tail to one whole block, and mix in as nothing.
        ByteBuffer input = ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length + BLOCK_BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        long first = 0;
        long second = 0;
        for (int blocks = bytes.length / BLOCK_BYTES; blocks > 0; blocks--) {
            first = (Long.rotateLeft(first ^ mixFirst(input.getLong()), 27) + second) * 5 + 0x52dce729;
            second = (Long.rotateLeft(second ^ mixSecond(input.getLong()), 31) + first) * 5 + 0x38495ab5;
        }
        first ^= mixFirst(input.getLong()) ^ bytes.length;
        second ^= mixSecond(input.getLong()) ^ bytes.length;
        first += second;
        second = avalanche(second + first);
        first = avalanche(first) + second;
        return new long[] {first, second + first};
    }

    private static long mixFirst(long word) {
        return Long.rotateLeft(word * C1, 31) * C2;
    }

    private static long mixSecond(long word) {
        return Long.rotateLeft(word * C2, 33) * C1;
    }

    private static long avalanche(long half) {
        long mixed = (half ^ (half >>> 33)) * 0xff51afd7ed558ccdL;
        mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return mixed ^ (mixed >>> 33);
    }
}
