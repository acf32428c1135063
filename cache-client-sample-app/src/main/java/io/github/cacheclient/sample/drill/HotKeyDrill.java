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
    void run(Traffic traffic, Side side) {
        traffic.watchQueries(new ReloadMarks(traffic));
        traffic.sendUntil(100, this::ordinary);
    }

    /** Each burst of queries begins because the item has expired, and the first of them to end reloads it. */
    private static final class ReloadMarks implements Traffic.QueryWatcher {
        private final Traffic traffic;
        private int running;
        private boolean expired;

        ReloadMarks(Traffic traffic) {
            this.traffic = traffic;
        }

        @Override
        public synchronized void started() {
            if (running++ == 0) {
                expired = true;
                traffic.mark("expiry");
            }
        }

        @Override
        public synchronized void ended() {
            running--;
            if (expired) {
                expired = false;
                traffic.mark("reload");
            }
        }
    }
}
