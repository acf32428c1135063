package io.github.cacheclient.history;

import java.time.Duration;

/**
 * A read that yielded a version older than an eviction that had returned before the read started.
 *
 * @param startedAt the read's start, by {@link System#nanoTime()}
 * @param lateness how long before that the first such eviction had returned
 * @param onEvictingInstance whether the reading instance had itself made such an eviction
 */
public record StaleRead(
        int instance, int id, long version, long startedAt, Duration lateness, boolean onEvictingInstance) {}
