package io.github.cacheclient.history;

import static org.awaitility.Awaitility.await;

import io.github.cacheclient.history.Workload.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/**
 * Readers and writers racing on several instances, with every read judged against the evictions before it. Any
 * exception from the cache fails the run.
 */
public final class HistoryRun implements AutoCloseable {
    private static final int READERS = 3;

    private final Workload workload;
    private final List<CheckedCache> instances;
    private final List<RowHistory> rows;
    private final List<Thread> threads = new ArrayList<>();
    private final List<AtomicLong> writesByInstance = new ArrayList<>();
    private final Queue<StaleRead> stale = new ConcurrentLinkedQueue<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private final AtomicLong reads = new AtomicLong();
    private final AtomicLong loads = new AtomicLong();
    private volatile boolean writing = true;
    private volatile boolean running = true;

    HistoryRun(Workload workload, List<CheckedCache> instances) {
        this.workload = workload;
        this.instances = instances;
        this.rows = IntStream.range(0, workload.ids).mapToObj(RowHistory::new).toList();
        SplittableRandom seeds = new SplittableRandom(workload.seed);
        for (int i = 0; i < instances.size(); i++) {
            int instance = i;
            writesByInstance.add(new AtomicLong());
            threads.add(worker(seeds.split(), 4, random -> writeUnlessPaused(instance, random)));
            for (int reader = 0; reader < READERS; reader++) {
                threads.add(worker(seeds.split(), 1, random -> read(instance, random)));
            }
        }
        threads.forEach(Thread::start);
    }

    /** Waits until each instance has finished this many more writes. */
    public void awaitWrites(int count) {
        List<Long> before = writesByInstance.stream().map(AtomicLong::get).toList();
        for (int i = 0; i < before.size(); i++) {
            awaitCount(writesByInstance.get(i), before.get(i) + count);
        }
    }

    /** Waits until this many more rows have been read. */
    public void awaitReads(int count) {
        awaitCount(reads, reads.get() + count);
    }

    /** Stops the writers after their current write, so that a later eviction cannot hide a lost one. */
    public void pauseWriters() {
        writing = false;
        for (AtomicLong writes : writesByInstance) {
            synchronized (writes) {
                throwAnyFailure();
            }
        }
    }

    /** Undoes {@link #pauseWriters()}. */
    public void resumeWriters() {
        writing = true;
    }

    /** Reads every row on every instance, on this thread. */
    public void readEverything() {
        for (int instance = 0; instance < instances.size(); instance++) {
            for (RowHistory row : rows) {
                get(instance, row);
            }
        }
    }

    /** Returns the stale reads since the last call, and forgets them. */
    public List<StaleRead> takeStaleReads() {
        throwAnyFailure();
        return Stream.generate(stale::poll).takeWhile(read -> read != null).toList();
    }

    /** Stops the threads, reads everything a last time, and returns the stale reads not yet taken. */
    public List<StaleRead> finish() {
        close();
        readEverything();
        return takeStaleReads();
    }

    /** How many rows have been read. */
    public long reads() {
        return reads.get();
    }

    /** How many rows have come from the database. */
    public long loads() {
        return loads.get();
    }

    @Override
    public void close() {
        running = false;
        patiently().until(() -> threads.stream().noneMatch(Thread::isAlive));
    }

    private Thread worker(SplittableRandom random, int pauses, Consumer<SplittableRandom> step) {
        Thread thread = new Thread(
                () -> {
                    while (running) {
                        step.accept(random);
                        LockSupport.parkNanos(random.nextLong(pauses * workload.pause.toNanos() + 1));
                    }
                },
                "history-" + threads.size());
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, thrown) -> failure.compareAndSet(null, thrown));
        return thread;
    }

    private void read(int instance, SplittableRandom random) {
        if (chosen(Operation.GET_ALL, 4, random)) {
            List<Integer> ids = pickIds(random);
            long startedAt = System.nanoTime();
            Map<Integer, Row> found = instances.get(instance).getAll(ids, this::loadAll);
            ids.forEach(id -> judge(instance, rows.get(id), startedAt, found.get(id)));
        } else if (chosen(Operation.WARM_UP, 10, random)) {
            instances.get(instance).warmUp(pickIds(random), this::loadAll);
        } else {
            get(instance, pick(random));
        }
    }

    private void get(int instance, RowHistory row) {
        long startedAt = System.nanoTime();
        Row result =
                instances.get(instance).get(row.id(), id -> loadAll(Set.of(id)).get(id));
        judge(instance, row, startedAt, result);
    }

    private void judge(int instance, RowHistory row, long startedAt, Row result) {
        row.judge(instance, startedAt, result).ifPresent(stale::add);
        reads.incrementAndGet();
    }

    /** Dawdles after reading, now and then for long: that is when an eviction overtakes a write-back. */
    private Map<Integer, Row> loadAll(Set<Integer> ids) {
        Map<Integer, Row> found = new HashMap<>();
        ids.forEach(id -> found.compute(id, (same, none) -> rows.get(id).select()));
        loads.addAndGet(ids.size());
        ThreadLocalRandom random = ThreadLocalRandom.current();
        LockSupport.parkNanos(random.nextLong(random.nextInt(8) == 0 ? 20_000_000 : 1_000_000));
        return found;
    }

    private void writeUnlessPaused(int instance, SplittableRandom random) {
        AtomicLong writes = writesByInstance.get(instance);
        synchronized (writes) {
            if (writing) {
                write(instance, pick(random), random);
                writes.incrementAndGet();
            }
        }
    }

    private void write(int instance, RowHistory row, SplittableRandom random) {
        CheckedCache cache = instances.get(instance);
        if (chosen(Operation.CLEAR, 25, random)) {
            List<Long> versions = rows.stream().map(RowHistory::update).toList();
            cache.clear(rows.stream().map(RowHistory::id).toList());
            rows.forEach(each -> each.evicted(instance, versions.get(each.id())));
        } else if (chosen(Operation.PUT, 3, random)) {
            synchronized (row.writeLock) {
                long version = row.update();
                cache.put(row.id(), row.select());
                row.evicted(instance, version);
            }
        } else if (workload.bareDelete != null) {
            long version = row.update();
            workload.bareDelete.accept(row.id());
            row.evicted(RowHistory.OTHER_PROGRAM, version);
        } else {
            long version = row.update();
            cache.evict(row.id());
            row.evicted(instance, version);
        }
    }

    private boolean chosen(Operation operation, int oneIn, SplittableRandom random) {
        return workload.extras.contains(operation) && random.nextInt(oneIn) == 0;
    }

    /** Hot rows race often; on cold rows a stale value lives long enough to be read. */
    private RowHistory pick(SplittableRandom random) {
        return rows.get(random.nextInt(1 + random.nextInt(rows.size())));
    }

    private List<Integer> pickIds(SplittableRandom random) {
        return Stream.generate(() -> pick(random).id()).limit(5).toList();
    }

    private void awaitCount(AtomicLong counter, long wanted) {
        patiently().until(() -> counter.get() >= wanted || failure.get() != null);
        throwAnyFailure();
    }

    private static ConditionFactory patiently() {
        return await().dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(2));
    }

    private void throwAnyFailure() {
        if (failure.get() != null) {
            throw new AssertionError("A call failed with seed " + workload.seed, failure.get());
        }
    }
}
