package io.github.cacheclient.sample.drill;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Runs one drill at a time, since two would spoil each other's figures. */
@Component
class DrillRunner {
    /** As many as Tomcat has to serve requests. */
    private static final int CALLERS = 200;

    private final Caches caches;
    private final Items items;
    private final Semaphore turn = new Semaphore(1);
    private volatile @Nullable Recorder current;

    DrillRunner(Caches caches, Items items) {
        this.caches = caches;
        this.items = items;
    }

    /** Blocks until every request of the run has been answered. */
    Report run(Drill drill, Side side, Duration length) {
        drill.obstacle().ifPresent(reason -> {
            throw new ResponseStatusException(HttpStatus.CONFLICT, reason);
        });
        if (!turn.tryAcquire()) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "Another drill is running; try again in a moment");
        }
        ThreadPoolExecutor callers = new ThreadPoolExecutor(
                CALLERS,
                CALLERS,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new CustomizableThreadFactory("drill-"));
        try {
            callers.prestartAllCoreThreads();
            ItemCache cache = caches.empty(drill.name(), side);
            cache.warmUp(LongStream.rangeClosed(1, drill.cachedItems()).boxed().collect(toSet()));

            Recorder recorder = new Recorder(drill.name(), side, length);
            current = recorder;
            Traffic traffic = new Traffic(cache, items, drill.queryTime(), length, recorder, callers);
            drill.run(traffic);
            Waits.await(traffic.answered());
            return recorder.report();
        } finally {
            callers.shutdownNow();
            current = null;
            turn.release();
        }
    }

    /** The figures so far of the run under way. */
    Optional<Report> progress() {
        return Optional.ofNullable(current).map(Recorder::report);
    }
}
