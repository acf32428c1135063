package io.github.cacheclient.sample.drill;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The visitors of one run, driven by one thread. Requests go out at a fixed rate whether or not earlier ones have been
 * answered, as real visitors' do, so both sides get the same requests and a slow side cannot slow its own test.
 */
final class Traffic {
    private static final Logger LOG = LoggerFactory.getLogger(Traffic.class);
    private static final Duration GAP = Duration.ofMillis(2);

    private final ItemCache cache;
    private final Items items;
    private final Duration queryTime;
    private final long planned;
    private final Recorder recorder;
    private final Executor callers;
    private final List<CompletableFuture<Void>> answers = new ArrayList<>();
    private final Map<Long, Long> latestVersions = new ConcurrentHashMap<>();
    private final AtomicBoolean errorLogged = new AtomicBoolean();
    private final List<QueryWatcher> watchers = new CopyOnWriteArrayList<>();
    private long sent;

    Traffic(ItemCache cache, Items items, Duration queryTime, Duration length, Recorder recorder, Executor callers) {
        this.cache = cache;
        this.items = items;
        this.queryTime = queryTime;
        this.planned = length.dividedBy(GAP);
        this.recorder = recorder;
        this.callers = callers;
    }

    /** Sends requests until {@code percent} of the run has passed. {@code ids} maps a request's number to its id. */
    void sendUntil(int percent, LongUnaryOperator ids) {
        while (sent < planned * percent / 100) {
            answers.add(read(ids.applyAsLong(sent), () -> Waits.sleep(queryTime)));
            sent++;
            Waits.sleep(GAP.multipliedBy(sent).minus(recorder.elapsed()));
        }
    }

    /** Completes when all that {@link #sendUntil} has sent so far is answered. */
    CompletableFuture<Void> answered() {
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
    }

    /** Sends one request. If it reaches the database, {@code delay} runs after the row has been read. */
    CompletableFuture<Void> read(long id, Runnable delay) {
        Recorder.Request request = recorder.sent();
        return CompletableFuture.runAsync(() -> request.answered(call(id, delay, request)), callers);
    }

    /** Commits an update, then evicts. A request that begins from now on must see it. */
    void update(long id) {
        long version = items.update(id);
        cache.evict(id);
        expect(id, version);
    }

    /** Counts an answer older than {@code version} as stale, for each request that begins from now on. */
    void expect(long id, long version) {
        latestVersions.put(id, version);
    }

    void watchQueries(QueryWatcher watcher) {
        watchers.add(watcher);
    }

    /** Labels this moment on the chart. */
    void mark(String label) {
        recorder.mark(label);
    }

    private Recorder.Outcome call(long id, Runnable delay, Recorder.Request request) {
        long due = latestVersions.getOrDefault(id, 0L);
        try {
            Item item = cache.get(id, missing -> {
                request.queried();
                return query(missing, delay);
            });
            long seen = item == null ? 0 : item.version();
            return seen < due ? Recorder.Outcome.STALE : Recorder.Outcome.FRESH;
        } catch (RuntimeException e) {
            // A run that is cut short interrupts its requests, which is no news.
            if (!Thread.currentThread().isInterrupted() && errorLogged.compareAndSet(false, true)) {
                LOG.warn("A request of the drill failed; further failures are only counted", e);
            }
            return Recorder.Outcome.ERROR;
        }
    }

    private @Nullable Item query(long id, Runnable delay) {
        watchers.forEach(QueryWatcher::started);
        try {
            return items.find(id, delay);
        } finally {
            watchers.forEach(QueryWatcher::ended);
        }
    }

    /** Is told of each query, on the thread that runs it. */
    interface QueryWatcher {
        void started();

        void ended();
    }
}
