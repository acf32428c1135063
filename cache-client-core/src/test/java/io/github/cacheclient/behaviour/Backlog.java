package io.github.cacheclient.behaviour;

import io.github.cacheclient.CacheClient;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.awaitility.Awaitility;
import org.springframework.beans.DirectFieldAccessor;

/** A miss returns before Redis has its value. A test that goes on to look into Redis waits here first. */
public final class Backlog {
    private Backlog() {}

    /** Returns a live view of the write-backs that nobody waits for. */
    static Collection<?> of(CacheClient client) {
        return ((Map<?, ?>) new DirectFieldAccessor(client).getPropertyValue("client.reads.fetch.writeBacks.pending"))
                .values();
    }

    /** Returns once Redis has answered the write-backs that the client has made so far, or they have timed out. */
    public static void await(CacheClient client) {
        Collection<?> pending = of(client);
        Set<?> earlier = Set.copyOf(pending);
        if (!earlier.isEmpty()) {
            Awaitility.await()
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(Duration.ofSeconds(45))
                    .until(() -> Collections.disjoint(earlier, pending));
        }
    }
}
