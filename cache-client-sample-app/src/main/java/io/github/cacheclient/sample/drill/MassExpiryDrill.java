package io.github.cacheclient.sample.drill;

import java.time.Duration;
import org.springframework.stereotype.Component;

/** Avalanche: items that were cached together reach the end of their TTL together. */
@Component
final class MassExpiryDrill extends Drill {
    MassExpiryDrill() {
        super("mass-expiry", 200, Duration.ofMillis(100));
    }

    @Override
    void run(Traffic traffic, Side side) {
        traffic.sendUntil(100, this::ordinary);
    }
}
