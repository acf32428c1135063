package io.github.cacheclient.internal.fleet;

import io.github.cacheclient.internal.redis.Key;
import java.util.BitSet;
import java.util.Comparator;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A fresh start for some keys, because evictions of them may have been lost. An entry of any other generation is a miss.
 *
 * @param prefix the start of the keys, without the namespace; empty for all keys
 * @param slots their Cluster slots, which are those of the master that lost the evictions. Not to be changed.
 * @param since when it began, in epoch milliseconds by Redis's clock
 * @param id a random number; zero only for {@link #NONE}
 */
public record Generation(String prefix, BitSet slots, long since, long id) {
    /** The generation of keys of which nothing has ever been lost. */
    public static final Generation NONE = new Generation("", new BitSet(), 0, 0);

    static final String FIELD = "g:";

    /** Of two generations that cover a key, the later one holds. */
    static final Comparator<Generation> BY_AGE =
            Comparator.comparingLong(Generation::since).thenComparingLong(Generation::id);

    boolean covers(String text, Key key) {
        return text.startsWith(prefix) && (slots.nextClearBit(0) == Key.SLOTS || slots.get(key.slot()));
    }

    /** Says whether this leaves no key to {@code other}. */
    boolean supersedes(Generation other) {
        BitSet left = (BitSet) other.slots.clone();
        left.andNot(slots);
        return BY_AGE.compare(this, other) >= 0 && other.prefix.startsWith(prefix) && left.isEmpty();
    }

    /** Returns its field in the roster: the slots as ranges, a colon and the prefix. */
    String field() {
        StringJoiner ranges = new StringJoiner(",", FIELD, ":" + prefix);
        for (int from = slots.nextSetBit(0); from >= 0; from = slots.nextSetBit(slots.nextClearBit(from))) {
            ranges.add(from + "-" + slots.nextClearBit(from));
        }
        return ranges.toString();
    }

    String value() {
        return since + " " + id;
    }

    /** Returns null for a field that is not a generation's. */
    static @Nullable Generation parse(String field, String value) {
        try {
            String[] parts = field.substring(FIELD.length()).split(":", 2);
            BitSet slots = new BitSet();
            for (String range : parts[0].split(",", -1)) {
                String[] ends = range.split("-", 2);
                slots.set(Integer.parseInt(ends[0]), Math.min(Key.SLOTS, Integer.parseInt(ends[1])));
            }
            String[] numbers = value.split(" ", 2);
            return new Generation(parts[1], slots, Long.parseLong(numbers[0]), Long.parseLong(numbers[1]));
        } catch (NumberFormatException | IndexOutOfBoundsException malformed) {
            return null;
        }
    }
}
