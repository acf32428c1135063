package io.github.cacheclient.history;

import io.github.cacheclient.CacheRegion;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * What a {@link HistoryRun} does. Each instance gets three readers and a writer; the seed fixes each thread's choices,
 * and the scheduler their interleaving. The strategy and the local tier are those of the regions that it is given.
 *
 * <pre>{@code
 * try (HistoryRun run = Workload.seeded(7).with(Operation.GET_ALL).start(regions)) {
 *     run.awaitWrites(500);
 *     assertThat(run.finish()).isEmpty();
 * }
 * }</pre>
 */
public final class Workload {
    /** What can be added to {@code get} and {@code evict}. */
    public enum Operation {
        GET_ALL,
        WARM_UP,
        PUT,
        CLEAR
    }

    final long seed;
    final Set<Operation> extras = EnumSet.noneOf(Operation.class);
    int ids = 24;
    Duration pause = Duration.ofMillis(1);
    IntConsumer bareDelete;

    private Workload(long seed) {
        this.seed = seed;
    }

    /** Starts with 24 ids, and up to a millisecond between calls. */
    public static Workload seeded(long seed) {
        return new Workload(seed);
    }

    /** Adds operations to the mix. */
    public Workload with(Operation... operations) {
        extras.addAll(List.of(operations));
        return this;
    }

    /** Has writers delete an id's key in this way, in place of {@code evict}. */
    public Workload deletingWith(IntConsumer value) {
        bareDelete = value;
        return this;
    }

    /** Sets how many rows there are. Low ids are chosen most often. */
    public Workload ids(int value) {
        ids = value;
        return this;
    }

    /** Sets the longest pause between a reader's calls. Writers pause four times as long. */
    public Workload pause(Duration value) {
        pause = value;
        return this;
    }

    /** Starts the threads, given the same empty region on each instance. */
    public HistoryRun start(List<? extends CacheRegion<Integer, Row>> instances) {
        return new HistoryRun(
                this,
                instances.stream().<CheckedCache>map(CheckedCache.OfRegion::new).toList());
    }
}
