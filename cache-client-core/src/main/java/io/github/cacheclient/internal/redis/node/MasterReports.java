package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.concurrent.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Calls the {@link Master.Listener} for each new connection and whenever it is due, and says farewell at the end. */
final class MasterReports {
    private static final long REPEATABLE_NANOS = Duration.ofSeconds(5).toNanos();

    final Duration timeout;

    private final Router router;
    private final Evictions evictions;
    private final Threads threads;
    private final Master.Listener listener;
    private final Set<Integer> forgetful = ConcurrentHashMap.newKeySet();
    private volatile HomeSlots homes = new HomeSlots(new Node[0]);
    private volatile boolean foundNoMaster;

    MasterReports(Router router, Evictions evictions, Threads threads, Master.Listener listener, Duration timeout) {
        this.router = router;
        this.evictions = evictions;
        this.threads = threads;
        this.listener = listener;
        this.timeout = timeout;
    }

    HomeSlots homes() {
        HomeSlots known = homes;
        if (known.owners != router.owners()) {
            known = new HomeSlots(router.owners());
            homes = known;
        }
        return known;
    }

    void connected(Node node, Wire wire, String serverId) {
        // A new node is made a moment before the routes that lead to it. Those are set under the router's lock.
        HomeSlots current;
        synchronized (router) {
            current = homes();
        }
        if (current.homeOf(node) >= 0) {
            listener.connected(new Master(node, wire, serverId, current, this));
        }
    }

    void tick(long now) {
        foundNoMaster = foundNoMaster || (router.nodes().isEmpty() && router.isOutage());
        HomeSlots current = homes();
        for (Node node : router.nodes()) {
            Wire wire = node.pipeline.wire();
            int home = current.homeOf(node);
            if (wire == null || home < 0 || !wire.isOpen()) {
                continue;
            }
            if (node.recent.hasForgottenSince(now - REPEATABLE_NANOS)) {
                forgetful.add(home);
            } else {
                forgetful.remove(home);
            }
            if (listener.isDue(home, now)) {
                threads.startOnce(
                        node.reporting, () -> listener.report(new Master(node, wire, node.runId(), current, this)));
            }
        }
    }

    boolean foundNoMaster() {
        return foundNoMaster;
    }

    boolean forgotRecentWrites(int home) {
        return forgetful.contains(home);
    }

    boolean hasQueuedEvictions(Node node) {
        BitSet slots = homes().slotsOf(node);
        return evictions.queue.clears.values().stream().anyMatch(queued -> queued.slots.intersects(slots))
                || evictions.queue.keys.values().stream()
                        .filter(queued -> !queued.tidying)
                        .flatMap(queued -> queued.eviction.requests().stream())
                        .anyMatch(request -> router.route(request.key) == node);
    }

    /** Tells each master in reach that this instance is leaving, and returns the replies. */
    List<PendingReply> farewell() {
        List<PendingReply> replies = new ArrayList<>();
        for (Node node : router.nodes()) {
            int home = homes().homeOf(node);
            Tracking tracking = node.tracking();
            if (node.isUp() && home >= 0) {
                Stream.of(
                                tracking == null ? null : tracking.leave(),
                                hasQueuedEvictions(node) ? null : listener.farewell(home))
                        .filter(Objects::nonNull)
                        .forEach(request -> replies.add(router.send(request)));
            }
        }
        return replies;
    }
}
