package io.github.cacheclient.internal.redis.node;

import dev.failsafe.CircuitBreaker;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Address;
import io.github.cacheclient.internal.redis.driver.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One master: keeps a link to it, and decides when it is out of reach.
 *
 * <p>The breaker hears of the link, not of callers, whose timeouts come in crowds. A failure is a failed connection, or
 * a whole timeout in which a reply was owed and none came; two in a row open it. So one slow command does not, nor does
 * a pause of this JVM, however long. While it is open, requests fail at once and only a new connection is tried.
 */
final class Node {
    private static final long HEARTBEAT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long REFUSALS_OVER_NANOS = Duration.ofSeconds(5).toNanos();
    private static final Pattern RUN_ID = Pattern.compile("run_id:(\\w+)");
    private static final Request INFO = Request.of("INFO", "server");
    private static final String OUT_OF_REACH = "Redis is out of reach";

    final Address address;
    final Pipeline pipeline;
    final RecentWrites recent = new RecentWrites();

    /** When a Cluster redirection last led here, which keeps a node that owns no slot yet. */
    volatile long redirectedAt = System.nanoTime() - Long.MAX_VALUE / 2;

    /** The server's clock less ours, once {@link ServerClocks} has learnt it. */
    volatile @Nullable Long clockOffset;

    private final NodeContext site;
    private final LoggedCondition outage;
    private final LoggedCondition refusals;
    private final AtomicBoolean connecting = new AtomicBoolean();
    private final CircuitBreaker<Object> breaker = CircuitBreaker.builder()
            .withFailureThreshold(2)
            .withSuccessThreshold(1)
            .withDelay(Duration.ofMillis(200))
            .build();

    private volatile @Nullable Connection link;
    private volatile @Nullable Tracking tracking;
    private volatile String runId = "";
    private volatile int servers;
    private volatile boolean down;
    private volatile boolean demoted;
    private volatile long lastRefusal;
    private boolean retired;
    private long lastFailure = System.nanoTime();
    private long lastHeartbeat = lastFailure;

    Node(Address address, NodeContext site, boolean cluster, BiConsumer<PendingReply, RedisFailure> redirect) {
        this.address = address;
        this.site = site;
        this.pipeline = new Pipeline(!cluster, (op, failure) -> {
            noteRefusal(failure);
            redirect.accept(op, failure);
        });
        String name = "Redis at " + address;
        this.outage = new LoggedCondition(
                name + " is out of reach",
                "Reads go to their loaders, under the load cap, and evictions are queued.",
                name + " is back, and caching resumes.");
        this.refusals = new LoggedCondition(
                name + " refuses commands",
                "What it cannot serve or store goes to the loaders, under the load cap.",
                name + " accepts commands again.");
    }

    /** Queues a request for the next flush. */
    void submit(PendingReply op) {
        if (op.node == null) {
            site.replies().watch(op);
        }
        op.node = this;
        int serversBefore = servers;
        if (op.gate != null && op.gate.holds(op.key())) {
            op.completeExceptionally(RedisFailure.unsent("an eviction of the key is queued"));
            return;
        }
        pipeline.add(op);
        if (op.gate != null && servers != serversBefore) {
            // It passed the gate before that held the repeats, and may have gone to the new server.
            op.obtrudeException(RedisFailure.unanswered("the server was replaced"));
        }
        // Checked after adding: the breaker may open, and empty the queue, just before.
        if (down) {
            pipeline.failWaiting(RedisFailure.unsent(OUT_OF_REACH));
        }
    }

    synchronized void tick(long now) {
        Connection current = link;
        if (retired) {
            return;
        }
        if (current == null || !current.isOpen()) {
            hangUp();
            if (!connecting.get() && (breaker.isHalfOpen() || breaker.tryAcquirePermit())) {
                site.threads().startOnce(connecting, this::connect);
            }
            return;
        }
        long timeout = site.timeout().toNanos();
        if (pipeline.silence(now) > timeout && now - lastFailure > timeout) {
            recordFailure("no reply within " + site.timeout().toMillis() + " ms");
            return;
        }
        if (pipeline.lastReply() - lastFailure > 0) {
            breaker.recordSuccess();
        }
        if (now - lastRefusal > REFUSALS_OVER_NANOS) {
            refusals.end();
        }
        if (now - lastHeartbeat > HEARTBEAT_NANOS) {
            lastHeartbeat = now;
            recent.forgetOld(pipeline.lastReply());
            heartbeat();
        }
        if (tracking != null) {
            tracking.tick(now);
        }
        pipeline.flush();
    }

    /** Exposes a dead link that no caller uses, and a failover that the driver or a proxy hid. */
    @SuppressWarnings("FutureReturnValueIgnored") // Its silence is what the breaker hears.
    private void heartbeat() {
        if (demoted) {
            // The name may now lead to a new master, which only a new connection reaches.
            demoted = false;
            site.threads().startOnce(connecting, this::connect);
        }
        if (runId.isEmpty()) {
            submit(new PendingReply(Request.of("PING")));
            return;
        }
        PendingReply info = new PendingReply(INFO);
        info.thenAccept(reply -> {
            if (!runId(reply).equals(runId)) {
                meet(runId(reply));
            }
        });
        submit(info);
    }

    private void connect() {
        Connection fresh = null;
        try {
            fresh = site.driver().connect(address);
            adopt(fresh, identify(fresh));
        } catch (RuntimeException e) {
            if (fresh != null) {
                fresh.close();
            }
            if (link == null) {
                recordFailure(RedisFailure.of(e).reason());
            }
        }
    }

    /** The server process's id; empty if an ACL or a proxy withholds it. */
    private String identify(Connection fresh) {
        try {
            return runId(fresh.call(INFO, site.connectTimeout()));
        } catch (RedisFailure e) {
            // Any other refusal, such as LOADING, will pass, and then the id can be had.
            if (!e.is("NOPERM") && !e.is("ERR")) {
                throw e;
            }
            return "";
        }
    }

    private static String runId(@Nullable Object info) {
        Matcher id = RUN_ID.matcher(Replies.text(info));
        return id.find() ? id.group(1) : "";
    }

    private synchronized void adopt(Connection fresh, String freshId) {
        boolean sameServer = !freshId.isEmpty() && freshId.equals(runId);
        if (retired || (sameServer && link != null)) {
            fresh.close();
            return;
        }
        hangUp();
        if (!sameServer) {
            meet(freshId);
        }
        link = fresh;
        tracking = site.invalidations() == null ? null : new Tracking(address, fresh, site);
        lastHeartbeat = System.nanoTime();
        breaker.close();
        down = false;
        pipeline.use(fresh);
        outage.end();
    }

    /** Another process answers here: a promoted replica or a restart from disk, which may lack our last writes. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private synchronized void meet(String freshId) {
        if (recent.repeat() || !runId.isEmpty()) {
            servers++;
            // These passed the gate before it held the repeats.
            pipeline.failWaiting(RedisFailure.unsent(OUT_OF_REACH));
        }
        clockOffset = null;
        runId = freshId;
    }

    private synchronized void recordFailure(String reason) {
        lastFailure = System.nanoTime();
        breaker.recordFailure();
        if (!breaker.isClosed() && !retired) {
            down = true;
            hangUp();
            pipeline.failWaiting(RedisFailure.unsent(OUT_OF_REACH));
            outage.start(reason);
        }
    }

    private void noteRefusal(RedisFailure failure) {
        if (!failure.outcomeUnknown()
                && Stream.of("UNSENT", "WRONGTYPE", "MOVED", "ASK", "TRYAGAIN").noneMatch(failure::is)) {
            lastRefusal = System.nanoTime();
            refusals.start(failure.reason());
            if (failure.is("READONLY")) {
                demoted = true;
            }
        }
    }

    private void hangUp() {
        Connection old = link;
        if (old != null) {
            link = null;
            pipeline.use(null);
            old.close();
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

    boolean isUp() {
        return link != null;
    }

    boolean isDown() {
        return down;
    }

    String runId() {
        return runId;
    }

    @Nullable
    Tracking tracking() {
        return tracking;
    }

    List<String> problems() {
        return Stream.of(outage.problem(), refusals.problem())
                .filter(Objects::nonNull)
                .toList();
    }
}
