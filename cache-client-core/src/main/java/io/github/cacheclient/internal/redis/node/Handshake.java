package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Connects to a node, and finds out what answers there. It blocks, and is used once. */
final class Handshake {
    static final Request SCAN_PROBE = Request.of("SCAN", 0, "COUNT", 1, "TYPE", "string");

    /** The id of the server process; empty if it is withheld. */
    String runId = "";

    @Nullable
    RedisFailure infoRefusal;

    @Nullable
    RedisFailure scanRefusal;

    /** Whether a command that names no key would end the connection. */
    boolean hangsUpOnKeylessCommands;

    private final Node node;
    private final NodeContext context;
    private @Nullable Wire wire;

    Handshake(Node node, NodeContext context) {
        this.node = node;
        this.context = context;
    }

    /**
     * Returns a heartbeat that has been answered on the new connection.
     *
     * @throws RedisFailure if there is no usable connection to be had now
     */
    Heartbeat run() {
        Wire first = reconnect();
        if (identify(first)) {
            return checkScan(first);
        }
        // Twemproxy hangs up on a command that it lacks. So does a failing network, but not twice on INFO alone.
        Wire second = reconnect();
        heartbeat(second);
        if (identify(second)) {
            return checkScan(second);
        }
        hangsUpOnKeylessCommands = true;
        infoRefusal = RedisFailure.refusal("ERR unsupported by the proxy in front of Redis, which hangs up on it");
        scanRefusal = infoRefusal;
        return heartbeat(reconnect());
    }

    /** Closes the connection, which the node has not taken. */
    void abandon() {
        if (wire != null) {
            wire.close();
        }
    }

    private Wire reconnect() {
        abandon();
        wire = new Wire(context.driver().connect(node.address));
        return wire;
    }

    /** Says whether the server answered at all. */
    private boolean identify(Wire to) {
        PendingReply info = ask(to, Request.SERVER_INFO);
        RedisFailure failure = info.failure();
        if (failure == null) {
            runId = Replies.runId(info.join());
        } else if (failure.outcomeUnknown()) {
            return false;
        } else if (!failure.is("NOPERM") && !failure.is("ERR")) {
            // Any other refusal, such as LOADING, will pass, and then the id can be had.
            throw failure;
        }
        infoRefusal = failure;
        return true;
    }

    private Heartbeat checkScan(Wire to) {
        RedisFailure failure = ask(to, SCAN_PROBE).failure();
        scanRefusal = failure != null && failure.deniesCommand() ? failure : null;
        return heartbeat(to);
    }

    private Heartbeat heartbeat(Wire to) {
        Heartbeat heartbeat = node.sendHeartbeat(to, false);
        for (PendingReply reply : heartbeat.replies()) {
            RedisFailure failure = await(reply).failure();
            if (failure != null && (failure.outcomeUnknown() || failure.is("UNSENT") || failure.deniesLogin())) {
                throw failure;
            }
        }
        // Its own callback may not have run yet.
        heartbeat.check(node.clock);
        String fault = to.fault;
        if (fault != null) {
            throw RedisFailure.unanswered(fault);
        }
        return heartbeat;
    }

    private PendingReply ask(Wire to, Request request) {
        PendingReply reply = new PendingReply(request);
        node.pipeline.sendAhead(to, List.of(reply));
        return await(reply);
    }

    private PendingReply await(PendingReply reply) {
        try {
            reply.get(context.connectTimeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
            // The caller reads the failure from the reply.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RedisFailure.of(e);
        } catch (TimeoutException e) {
            throw RedisFailure.unanswered(
                    "no reply within " + context.connectTimeout().toMillis() + " ms");
        }
        return reply;
    }
}
