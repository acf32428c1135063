package io.github.cacheclient.internal.codec;

/**
 * Bounds the heap that reading one entry can claim. Its size does not: {@code {},} is three bytes of text, and a hundred
 * of heap. So each value is charged a flat price before it is built, by a count of the punctuation in text and by Fory
 * for binary. A write is held to the same limit, so that what is stored can be read.
 */
public final class HeapLimit {

    /** What one entry's values may be charged in all. Their characters and bytes are bounded by the entry's size. */
    public static final int MAX_BYTES = 8 * GraphCheck.MAX_BYTES;

    /** The price of a single value, with its place in its holder. */
    public static final int VALUE_BYTES = 64;

    public static final int MAX_VALUES = MAX_BYTES / VALUE_BYTES;

    /** How many fields text may leave out. They take heap, and no punctuation. */
    public static final int MAX_MISSING_FIELDS = 2 * MAX_VALUES;

    private static final int CONTAINER_BYTES = 3 * VALUE_BYTES;

    /** The JDK takes quadratic time to parse a big number. */
    private static final int MAX_DIGITS = 10_000;

    private HeapLimit() {}

    /**
     * Throws if text could claim too much. Quotes are ignored, since Hutool also parses what is inside them.
     *
     * @param fieldsPerObject how many fields each object may have, for a parser that does not count the missing ones
     */
    public static void checkText(byte[] text, int fieldsPerObject) {
        checkDigits(text);
        long objectBytes = CONTAINER_BYTES + (long) Long.BYTES * fieldsPerObject;
        if (text.length * objectBytes <= MAX_BYTES) {
            return;
        }
        long price = 0;
        for (int i = 0; i < text.length; i++) {
            price += switch (text[i]) {
                // A member of an object has a comma and a colon. The parser makes garbage for a number.
                case ',', ';' -> VALUE_BYTES + VALUE_BYTES / 2;
                case ':' -> VALUE_BYTES / 2;
                case '[' -> CONTAINER_BYTES;
                case '{' -> objectBytes;
                // An escape that starts with two zeros may stand for punctuation.
                case '\\' -> i + 3 < text.length && text[i + 2] == '0' && text[i + 3] == '0' ? objectBytes : 0;
                default -> 0;
            };
        }
        if (price > MAX_BYTES) {
            throw UnstorableValue.tooManyValues();
        }
    }

    /** A run that is too long must cover one of the bytes that this looks at. */
    private static void checkDigits(byte[] text) {
        for (int probe = MAX_DIGITS; probe < text.length; probe += MAX_DIGITS) {
            if (digitsFrom(text, probe, 1) + digitsFrom(text, probe - 1, -1) > MAX_DIGITS) {
                throw UnstorableValue.notText("has more than " + MAX_DIGITS + " digits in a row");
            }
        }
    }

    private static int digitsFrom(byte[] text, int start, int step) {
        int count = 0;
        for (int at = start; at >= 0 && at < text.length && text[at] >= '0' && text[at] <= '9'; at += step) {
            count++;
        }
        return count;
    }
}
