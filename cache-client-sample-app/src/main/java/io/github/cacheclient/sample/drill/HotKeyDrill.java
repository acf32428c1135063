package io.github.cacheclient.sample.drill;

import java.time.Duration;
import org.springframework.stereotype.Component;

/** Breakdown: every request reads one costly item, whose TTL runs out during the run. */
@Component
final class HotKeyDrill extends Drill {
    HotKeyDrill() {
        super("hot-key", 1, Duration.ofMillis(200));
    }

    @Override
    void run(Traffic traffic) {
        traffic.sendUntil(100, this::ordinary);
    }
}
