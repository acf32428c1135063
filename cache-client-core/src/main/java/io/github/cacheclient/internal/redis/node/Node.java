package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.driver.Address;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One master: keeps a connection to it, and decides when it is out of reach or not to be trusted.
 *
 * <p>The breaker hears of the connection, not of callers, whose timeouts come in crowds. A failure is a failed attempt
 * to connect, or a whole timeout in which a reply was owed and none came; two in a row open it. So one slow command does
 * not, nor does a pause of this JVM, however long. While it is open, requests fail at once and only a new connection is
 * tried.
 *
 * <p>An error may cut any step short. So each ends with the write that marks it done, and the next tick repeats the rest.
 */
final class Node {
    private static final Logger log = LoggerFactory.getLogger(Redis.class);
    private static final long HEARTBEAT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long RECONNECT_NANOS = Duration.ofMillis(200).toNanos();
    private static final int FAILURES_TO_OPEN = 2;
    private static final String OUT_OF_REACH = "Redis is out of reach";

    final Address address;
    final Pipeline pipeline;
    final Refusals refusals;
    final ServerClock clock = new ServerClock();
    final RecentWrites recent = new RecentWrites();
    final AtomicBoolean reporting = new AtomicBoolean();

    /** When a Cluster redirection last led here, which keeps a node that owns no slot yet. */
    volatile long redirectedAt = System.nanoTime() - Long.MAX_VALUE / 2;

    private final NodeContext context;
    private final LoggedCondition outage;
    private final ShardIds shardIds = new ShardIds(this);
    private final AtomicBoolean connecting = new AtomicBoolean();

    private volatile @Nullable Tracking tracking;
    private volatile String runId = "";

    /** Whether the server has no INFO and no SCAN, as a proxy that spreads keys over several servers has not. */
    private volatile boolean proxied;

    /** Counts the times that another server process has taken over. */
    private volatile int replacements;

    private volatile boolean down;
    private volatile boolean retired;
    private int failuresInARow;
    private long lastFailure = System.nanoTime();
    private long lastHeartbeat = lastFailure;

    /** The heartbeat whose answers have not been looked at yet. */
    private @Nullable Heartbeat heartbeat;

    Node(Address address, NodeContext context, boolean cluster, BiConsumer<PendingReply, RedisFailure> redirect) {
        this.address = address;
        this.context = context;
        this.refusals = new Refusals(address, cluster);
        this.pipeline = new Pipeline(cluster, context.threads(), (reply, failure) -> {
            refusals.note(reply.request, failure);
            redirect.accept(reply, failure);
        });
        this.outage = new LoggedCondition(
                "Redis at " + address + " is out of reach",
                "Reads go to their loaders, under the load cap, and evictions are queued.",
                "Redis at " + address + " is back, and caching resumes.");
    }

    /** Queues a request for the next flush. */
    void submit(PendingReply reply) {
        if (reply.node == null) {
            context.replies().watch(reply);
        }
        reply.node = this;
        int replacementsBefore = replacements;
        EvictionQueue evictions = reply.heldBackBy;
        if (evictions != null && !admit(reply, evictions)) {
            return;
        }
        pipeline.add(reply);
        if (evictions != null && replacements != replacementsBefore) {
            // It was admitted before the repeats were queued, and may have gone to the new server.
            reply.obtrudeException(RedisFailure.unanswered("the server was replaced"));
        }
        // Checked after adding: the breaker may open, and empty the queue, just before.
        if (down) {
            pipeline.failWaiting(RedisFailure.unsent(OUT_OF_REACH));
        }
    }

    /** Fails a request other than an eviction if its reply could not be trusted, and says whether it may be sent. */
    private boolean admit(PendingReply reply, EvictionQueue evictions) {
        Key key = reply.key();
        String obstacle = null;
        if (evictions.holds(key)) {
            obstacle = "an eviction of the key is queued";
        } else if (refusals.ofDeletes()) {
            obstacle = "Redis refuses deletes";
        } else if (refusals.ofScripts()) {
            obstacle = "Redis refuses scripts";
        } else if (refusals.needsSubstitute() && key.anchor == null) {
            refusals.borrowPrefixOf(key);
            Wire wire = pipeline.wire();
            if (wire != null) {
                // It goes ahead of the request, so that the clock is known by the time that a value is judged by it.
                sendHeartbeat(wire, false);
            }
        }
        if (obstacle != null) {
            reply.completeExceptionally(RedisFailure.unsent(obstacle));
        }
        return obstacle == null;
    }

    synchronized void tick(long now) {
        Wire wire = pipeline.wire();
        if (retired) {
            return;
        }
        if (wire == null || !wire.isOpen() || down) {
            hangUp();
            if (!down || now - lastFailure > RECONNECT_NANOS) {
                context.threads().startOnce(connecting, this::connect);
            }
            return;
        }
        long timeout = context.timeout().toNanos();
        long silence = pipeline.silence(now);
        if (silence > timeout && now - lastFailure > timeout) {
            recordFailure("no reply within " + context.timeout().toMillis() + " ms");
            return;
        }
        if (pipeline.lastReply() - lastFailure > 0) {
            failuresInARow = 0;
        }
        outage.end();
        refusals.tick(now);
        if (heartbeat != null && heartbeat.isAnswered()) {
            learnFrom(heartbeat);
            heartbeat = null;
        }
        // A driver with a pool cannot tell of a large reply that is arriving, but an early heartbeat gets past it.
        if (heartbeat == null && (now - lastHeartbeat > HEARTBEAT_NANOS || silence > timeout / 3)) {
            beat(wire, now);
        }
        if (tracking != null && refusals.ofDeletes()) {
            tracking.suspend(now);
        } else if (tracking != null) {
            tracking.tick(now);
        }
        pipeline.flush();
    }

    /** Exposes a dead connection that no caller uses, and a failover that the driver or a proxy hid. */
    private void beat(Wire wire, long now) {
        lastHeartbeat = now;
        recent.forgetOld(pipeline.lastReply());
        if (refusals.isReadOnly()) {
            // The name may now lead to a new master, which only a new connection reaches.
            context.threads().startOnce(connecting, this::connect);
        }
        heartbeat = sendHeartbeat(wire, !runId.isEmpty());
        shardIds.refresh();
        if (refusals.ofScan() != null && !proxied) {
            askForScanAgain(wire);
        }
    }

    /** An operator who allows the command must not have to restart the application. */
    @SuppressWarnings("FutureReturnValueIgnored") // A refusal changes nothing.
    private void askForScanAgain(Wire wire) {
        PendingReply scan = new PendingReply(Handshake.SCAN_PROBE);
        scan.thenRun(() -> refusals.noteScan(null));
        pipeline.sendAhead(wire, List.of(scan));
    }

    Heartbeat sendHeartbeat(Wire wire, boolean withInfo) {
        Key scratch = context.canary().apply(address).plus("heartbeat");
        return new Heartbeat(wire, scratch, refusals.substitute(), withInfo).send(pipeline, clock);
    }

    private void learnFrom(Heartbeat answered) {
        PendingReply info = answered.info;
        if (info != null
                && info.failure() == null
                && !Replies.runId(info.join()).equals(runId)) {
            meet(Replies.runId(info.join()));
        }
        refusals.note(answered);
        if (answered.script.failure() == null && !refusals.ofDeletes()) {
            refusals.noteClock(clock.isKnown());
        }
    }

    private void connect() {
        Handshake handshake = new Handshake(this, context);
        boolean adopted = false;
        try {
            Heartbeat first = handshake.run();
            context.reports().get().connected(this, first.wire, handshake.runId);
            adopted = adopt(handshake, first);
        } catch (RuntimeException e) {
            if (pipeline.wire() == null) {
                recordFailure(RedisFailure.of(e).reason());
            }
        } finally {
            if (!adopted) {
                handshake.abandon();
            }
        }
    }

    /** Sends on the handshake's connection from now on, unless that would change nothing. */
    private synchronized boolean adopt(Handshake handshake, Heartbeat first) {
        boolean sameServer = !handshake.runId.isEmpty() && handshake.runId.equals(runId);
        RedisFailure delete = first.delete.failure();
        boolean stillReplica = delete != null && delete.is("READONLY");
        if (retired || ((sameServer || stillReplica) && pipeline.wire() != null)) {
            return false;
        }
        hangUp();
        if (!sameServer) {
            meet(handshake.runId);
        }
        RedisFailure info = handshake.infoRefusal;
        proxied = info != null && !info.is("NOPERM") && handshake.scanRefusal != null;
        shardIds.forget();
        refusals.noteScan(handshake.scanRefusal);
        learnFrom(first);
        if (refusals.ofDeletes() || refusals.ofScripts()) {
            // Reads among these were admitted before that was known.
            pipeline.failWaiting(RedisFailure.unsent("Redis refuses deletes or scripts"));
        }
        if (context.invalidations() != null) {
            tracking = new Tracking(this, first.wire, context, handshake.hangsUpOnKeylessCommands);
        }
        lastHeartbeat = System.nanoTime();
        failuresInARow = 0;
        down = false;
        outage.end();
        pipeline.use(first.wire);
        pipeline.flush();
        return true;
    }

    /** Another process answers here: a promoted replica or a restart from disk, which may lack our last writes. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private void meet(String newRunId) {
        if (recent.repeat() || !runId.isEmpty()) {
            replacements++;
            // These were admitted before the repeats were queued.
            pipeline.failWaiting(RedisFailure.unsent(OUT_OF_REACH));
        }
        refusals.serverReplaced();
        runId = newRunId;
    }

    private synchronized void recordFailure(String reason) {
        lastFailure = System.nanoTime();
        failuresInARow = Math.min(failuresInARow + 1, FAILURES_TO_OPEN);
        if (failuresInARow == FAILURES_TO_OPEN && !retired) {
            down = true;
            hangUp();
            pipeline.failWaiting(RedisFailure.unsent(OUT_OF_REACH));
            outage.start(reason);
        }
    }

    private void hangUp() {
        Wire old = pipeline.wire();
        heartbeat = null;
        if (old != null) {
            String fault = old.fault;
            old.close();
            pipeline.use(null);
            if (fault != null && !fault.equals(Wire.CLOSED)) {
                log.warn("The connection to Redis at {} is replaced, because {}.", address, fault);
            }
        }
        if (tracking != null) {
            tracking.end();
            tracking = null;
        }
    }

    /** Stops for good. Whatever is submitted afterwards fails, so no write here can be missing from {@link #recent}. */
    synchronized void retire() {
        retired = true;
        down = true;
        hangUp();
        pipeline.failWaiting(RedisFailure.unsent(OUT_OF_REACH));
    }

    String runId() {
        return runId;
    }

    boolean isRetired() {
        return retired;
    }

    boolean isUp() {
        return pipeline.wire() != null;
    }

    /** Unlike {@link #isUp}, this is false for a broken connection that the next tick will replace. */
    boolean hasOpenConnection() {
        Wire wire = pipeline.wire();
        return wire != null && wire.isOpen();
    }

    boolean isDown() {
        return down;
    }

    boolean isProxied() {
        return proxied;
    }

    /** The id of the server process that holds {@code key}, which is empty if it is withheld. It never fails. */
    CompletableFuture<String> serverOf(Key key) {
        CompletableFuture<String> id = proxied ? shardIds.of(key) : CompletableFuture.completedFuture(runId);
        if (isUp() && id.isDone()) {
            refusals.noteServerId(!id.join().isEmpty());
        }
        return id;
    }

    @Nullable
    Tracking tracking() {
        return tracking;
    }

    List<String> problems() {
        return Stream.concat(Stream.ofNullable(outage.report()), refusals.reports())
                .toList();
    }
}
