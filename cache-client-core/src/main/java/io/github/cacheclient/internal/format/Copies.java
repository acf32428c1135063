package io.github.cacheclient.internal.format;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A thread-safe source of callers' own copies of one value.
 *
 * @param heapBytes an estimate, on the high side, of the decoded value and the plan that the source keeps; zero if it
 *     keeps the stored content instead
 */
public record Copies<V>(Supplier<V> source, long heapBytes) {

    /** The source of a value that holds constants. */
    record WithConstants<V>(Supplier<V> copies, BooleanSupplier constantsUnchanged) implements Supplier<V> {

        @Override
        public V get() {
            return copies.get();
        }
    }

    /** Whether a source may still be served. It may not while a constant in its value holds other data than it did. */
    public static boolean isCurrent(Supplier<?> source) {
        try {
            return !(source instanceof WithConstants<?> held) || held.constantsUnchanged.getAsBoolean();
        } catch (RuntimeException changing) {
            return false;
        }
    }
}
