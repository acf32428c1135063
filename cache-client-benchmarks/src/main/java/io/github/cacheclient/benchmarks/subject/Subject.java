package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.value.Shape;
import java.time.Duration;

/** One instance of an application that caches, with connections of its own. */
public interface Subject extends AutoCloseable {
    Duration TTL = Duration.ofMinutes(30);

    /** Opens the cache whose Redis keys are {@code prefix + id}. Called once for each door and prefix. */
    Cache open(Door door, String prefix, Shape shape);

    @Override
    void close();
}
