package io.github.cacheclient.internal.format;

import io.github.cacheclient.internal.codec.Shape;
import io.github.cacheclient.internal.codec.binary.KnownTypes;
import java.util.Arrays;

/**
 * What follows the default codec's JSON: 60 bits, written as whitespace so that other programs' parsers skip them. It is
 * a carriage return and a tab, then 30 digits in base 4. The first 20 bits hint at the type that the JSON was written
 * as, and the rest are a hash of its shape and generation.
 */
final class Mark {
    static final int LENGTH = 32;
    static final long NONE = -1;

    private static final int HASH_BITS = 2 * (LENGTH - 2) - KnownTypes.HINT_BITS;
    private static final byte[] DIGITS = {' ', '\t', '\n', '\r'};
    /** Each byte's value as a digit, or -1. Every read parses a mark, and a table spares it 30 branches. */
    private static final byte[] DIGIT_VALUES = digitValues();
    /** The generation of a prefix that has none. */
    static final long NO_GENERATION = 0;

    private Mark() {}

    static long of(int hint, long shape, long generation) {
        return ((long) hint << HASH_BITS) | (hash(shape, generation) >>> (Long.SIZE - HASH_BITS));
    }

    /** Returns the mark for the text of a user's own codec, whose shape is not ours to know. */
    static long ofGeneration(long generation) {
        return of(0, 0, generation);
    }

    /** Ties the hash of an entry's content to the generation that it is valid in. */
    static long hash(long content, long generation) {
        return Shape.mix(content, generation);
    }

    static int hint(long mark) {
        return (int) (mark >>> HASH_BITS);
    }

    static boolean matches(long mark, long shape, long generation) {
        return mark == of(hint(mark), shape, generation);
    }

    static byte[] append(byte[] text, long mark) {
        byte[] content = Arrays.copyOf(text, text.length + LENGTH);
        content[text.length] = '\r';
        content[text.length + 1] = '\t';
        for (int i = 0; i < LENGTH - 2; i++) {
            content[content.length - 1 - i] = DIGITS[(int) (mark >>> (2 * i)) & 3];
        }
        return content;
    }

    /** Returns the mark that ends some content, or {@link #NONE}. */
    static long find(byte[] content) {
        int start = content.length - LENGTH;
        if (start < 1 || content[start] != '\r' || content[start + 1] != '\t') {
            return NONE;
        }
        long mark = 0;
        int all = 0;
        for (int i = start + 2; i < content.length; i++) {
            int digit = DIGIT_VALUES[content[i] & 0xFF];
            all |= digit;
            mark = (mark << 2) | digit;
        }
        return all < 0 ? NONE : mark;
    }

    private static byte[] digitValues() {
        byte[] values = new byte[256];
        Arrays.fill(values, (byte) -1);
        for (byte digit = 0; digit < DIGITS.length; digit++) {
            values[DIGITS[digit]] = digit;
        }
        return values;
    }
}
