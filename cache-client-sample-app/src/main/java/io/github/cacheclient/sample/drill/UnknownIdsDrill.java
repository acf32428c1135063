package io.github.cacheclient.sample.drill;

import java.time.Duration;
import org.springframework.stereotype.Component;

/** Penetration: for the middle of the run, four requests in five ask for a new id that has no row. */
@Component
final class UnknownIdsDrill extends Drill {
    private static final long FIRST_UNKNOWN_ID = 1_000_000;

    UnknownIdsDrill() {
        super("unknown-ids", 100, Duration.ofMillis(20));
    }

    @Override
    void run(Traffic traffic, Side side) {
        traffic.sendUntil(20, this::ordinary);
        traffic.mark("crawler arrives");
        traffic.sendUntil(80, n -> n % 5 == 0 ? ordinary(n) : FIRST_UNKNOWN_ID + n);
        traffic.mark("crawler leaves");
        traffic.sendUntil(100, this::ordinary);
    }
}
