package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One master as a {@link Listener} sees it, on a connection that may not serve callers yet. */
public final class Master {
    private final Node node;
    private final Wire wire;
    private final HomeSlots homes;
    private final MasterReports reports;
    private String serverId;

    /** Keeps this instance's record on each master. Its methods run on worker threads, and may block. */
    public interface Listener {
        /**
         * Is called before a new connection serves anything.
         *
         * @throws RedisFailure if it must not do so yet
         */
        void connected(Master master);

        /** Says whether the master with that home should be reported to now. It must be quick. */
        boolean isDue(int home, long now);

        void report(Master master);

        /** Returns the last request to the master with that home, for an instance that closes owing it nothing. */
        @Nullable
        Request farewell(int home);
    }

    Master(Node node, Wire wire, String serverId, HomeSlots homes, MasterReports reports) {
        this.node = node;
        this.wire = wire;
        this.serverId = serverId;
        this.homes = homes;
        this.reports = reports;
    }

    /** Returns a number that names it across failovers. */
    public int home() {
        return homes.homeOf(node);
    }

    /** Returns the key of that name which lives on this master. */
    public Key keyOf(Key name) {
        return HomeSlots.keyAt(name, home());
    }

    /** Returns its Cluster slots, or all of them outside a Cluster. The set must not be changed. */
    public BitSet slots() {
        return homes.slotsOf(node);
    }

    /** Returns the id of the server process; empty if it is withheld. */
    public String serverId() {
        return serverId;
    }

    /** Asks for the id again, since a proxy or a driver can change servers behind a connection. */
    public void checkServerId() {
        if (!serverId.isEmpty()) {
            serverId = Replies.runId(call(Request.SERVER_INFO));
        }
    }

    public long clockMillis() {
        return node.clock.millis();
    }

    /** Says whether this instance has tried in vain to reach it, or to find it. */
    public boolean wasOutOfReach() {
        return node.isDown() || reports.foundNoMaster();
    }

    public boolean hasQueuedEvictions() {
        return reports.hasQueuedEvictions(node);
    }

    /** Says whether this instance last wrote to it so much that it could not repeat the last few seconds of that. */
    public boolean forgotRecentWrites() {
        return reports.forgotRecentWrites(home());
    }

    /** Sends a request past the queues, and blocks for its reply. */
    public @Nullable Object call(Request request) {
        Object reply = wire.connection.call(request, reports.timeout);
        String fault = wire.fault;
        if (fault != null || !request.replyShape().fits(reply)) {
            throw RedisFailure.unanswered(Objects.requireNonNullElse(fault, Wire.OUT_OF_STEP));
        }
        return reply;
    }

    @Override
    public String toString() {
        return "Redis at " + node.address;
    }
}
