package io.github.cacheclient.extension;

import java.time.Duration;

/**
 * A filter as Redis holds it now. Only an active or over-full one rejects anything.
 *
 * @param fill the share of its bits that are set
 * @param falsePositiveRate the share of unknown ids that it lets through
 */
public record FilterStatus(State state, Duration age, double fill, double falsePositiveRate) {

    /** Returns the status of a filter that rejects nothing. */
    public static FilterStatus passingAll(State state, Duration age) {
        return new FilterStatus(state, age, 0, 1);
    }

    /** Whether the filter works, and if not, why. */
    public enum State {
        ACTIVE,
        /** It holds so many ids that over twice the configured share of unknown ones pass. */
        OVERFULL,
        MISSING,
        /** It has another shape, or was built before a restart or failover, which may have lost ids. */
        MISMATCHED,
        EXPIRED,
        UNREACHABLE
    }
}
