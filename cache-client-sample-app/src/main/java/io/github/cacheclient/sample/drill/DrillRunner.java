package io.github.cacheclient.sample.drill;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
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
    private final Scoreboard scoreboard;
    private volatile boolean shuttingDown;

    DrillRunner(Caches caches, Items items, Scoreboard scoreboard) {
        this.caches = caches;
        this.items = items;
        this.scoreboard = scoreboard;
    }

    /** Runs each side in turn, and blocks until every request has been answered. A refused run changes nothing. */
    List<Report> run(Drill drill, Duration length, Side... sides) {
        drill.obstacle().ifPresent(reason -> {
            throw new ResponseStatusException(HttpStatus.CONFLICT, reason);
        });
        if (!scoreboard.tryBegin(drill, sides[0])) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "Another drill is running; try again in a moment");
        }
        try {
            return Stream.of(sides).map(side -> runSide(drill, side, length)).toList();
        } catch (RuntimeException e) {
            scoreboard.failed(
                    drill,
                    e instanceof ResponseStatusException explained && explained.getReason() != null
                            ? explained.getReason()
                            : "The drill failed. The app’s log says why.");
            throw e;
        } finally {
            scoreboard.idle();
        }
    }

    private Report runSide(Drill drill, Side side, Duration length) {
        scoreboard.preparing(drill, side);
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
            scoreboard.recording(drill, side, recorder);
            Traffic traffic = new Traffic(cache, items, drill.queryTime(), length, recorder, untilShutdown(callers));
            drill.run(traffic, side);
            Waits.await(traffic.answered());
            Report report = recorder.report();
            scoreboard.finished(report);
            return report;
        } finally {
            Waits.finish(callers);
        }
    }

    /** Ends a run at its next request, since Boot's graceful shutdown would wait for the whole of it. */
    private Executor untilShutdown(Executor callers) {
        return request -> {
            if (shuttingDown) {
                throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The sample app is shutting down");
            }
            callers.execute(request);
        };
    }

    @EventListener(ContextClosedEvent.class)
    void shutDown() {
        shuttingDown = true;
    }
}
