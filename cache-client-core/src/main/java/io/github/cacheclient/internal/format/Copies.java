package io.github.cacheclient.internal.format;

import java.util.function.Supplier;

/**
 * A thread-safe source of callers' own copies of one value.
 *
 * @param heapBytes an estimate, on the high side, of the decoded value and the plan that the source keeps; zero if it
 *     keeps the stored content instead
 */
public record Copies<V>(Supplier<V> source, long heapBytes) {}
