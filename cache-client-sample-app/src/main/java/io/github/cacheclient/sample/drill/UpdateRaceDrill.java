package io.github.cacheclient.sample.drill;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.springframework.stereotype.Component;

/** Stale write-back: three times, an item is updated and evicted while a slow load holds its old row. */
@Component
final class UpdateRaceDrill extends Drill {
    UpdateRaceDrill() {
        super("update-race", 4, Duration.ofMillis(5));
    }

    @Override
    void run(Traffic traffic, Side side) {
        race(traffic, 1, 20);
        race(traffic, 2, 45);
        race(traffic, 3, 70);
        traffic.sendUntil(100, this::ordinary);
    }

    /** The order is forced, so that what happens by chance in production happens here every time. */
    private void race(Traffic traffic, long id, int atPercent) {
        traffic.sendUntil(atPercent, this::ordinary);
        Waits.await(traffic.answered());
        traffic.update(id); // Empties the key, so that the next read loads.

        CompletableFuture<Void> rowRead = new CompletableFuture<>();
        CompletableFuture<Void> overtaken = new CompletableFuture<>();
        Future<?> slowRead = traffic.read(id, () -> {
            rowRead.complete(null);
            Waits.await(overtaken);
        });
        Waits.await(rowRead);

        traffic.update(id);
        traffic.mark("update");
        traffic.sendUntil(atPercent + 3, this::ordinary);
        Waits.await(traffic.answered());

        overtaken.complete(null);
        Waits.await(slowRead);
    }
}
