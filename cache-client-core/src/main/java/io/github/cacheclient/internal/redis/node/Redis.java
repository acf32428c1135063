package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.Threads;
import io.github.cacheclient.internal.redis.driver.Address;
import io.github.cacheclient.internal.redis.driver.Driver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * The client's one way to Redis. Sending never blocks, waiting is bounded, and a key with an eviction still queued
 * fails as if Redis were out of reach.
 */
public final class Redis {
    private static final Logger log = LoggerFactory.getLogger(Redis.class);
    private static final Duration TICK = Duration.ofMillis(25);
    private static final Duration SHORTEST_CONNECT = Duration.ofSeconds(1);
    private static final Duration START_WAIT = Duration.ofSeconds(5);
    private static final Duration LAST_TRY = Duration.ofSeconds(2);

    private final ThreadLocal<Boolean> gathering = ThreadLocal.withInitial(() -> false);
    private final Threads threads = new Threads();
    private final Duration timeout;
    private final Driver driver;
    private final Router router;
    private final ReplyTimeout patience;
    private final Evictions evictions;
    private final ServerClocks clocks;

    /** Connects, or finds that it cannot, within a few seconds. */
    public Redis(RedisConnectionFactory factory, Keys keys, Duration timeout, @Nullable Invalidations invalidations) {
        Duration connectTimeout = timeout.compareTo(SHORTEST_CONNECT) > 0 ? timeout : SHORTEST_CONNECT;
        Key canaries = keys.own("canary:" + UUID.randomUUID() + ":");
        this.timeout = timeout;
        this.driver = Driver.of(factory, keys, connectTimeout);
        this.router = new Router(new NodeContext(
                driver, threads, timeout, connectTimeout, invalidations, canaries, at -> canary(canaries, at)));
        this.patience = new ReplyTimeout(timeout);
        this.evictions = new Evictions(router, patience, threads);
        this.clocks = new ServerClocks(timeout);
        threads.every(TICK, () -> {
            long now = System.nanoTime();
            router.tick(now);
            evictions.tick(now);
            patience.lingering.tick(now);
        });
        waitUntil(router::isSettled, START_WAIT);
    }

    private Key canary(Key prefix, Address master) {
        return router.isCluster() ? prefix.plus(Keys.tag(router.slotOf(master))) : prefix;
    }

    public PendingReply send(Request request) {
        PendingReply op = new PendingReply(request, evictions.backlog);
        if (patience.lingering.isCrowded() || gathering.get()) {
            router.submit(op);
        } else {
            router.send(op);
        }
        return op;
    }

    /** Sends all that {@code sender} sends on this thread in one round trip for each master. It must not wait. */
    public void together(Runnable sender) {
        gathering.set(true);
        try {
            sender.run();
        } finally {
            gathering.set(false);
            router.flush();
        }
    }

    /** Sends the requests in one round trip for each master. */
    public List<PendingReply> sendAll(List<Request> requests) {
        if (requests.size() <= 1) {
            return requests.isEmpty() ? List.of() : List.of(send(requests.get(0)));
        }
        List<PendingReply> ops = new ArrayList<>(requests.size());
        for (Request request : requests) {
            PendingReply op = new PendingReply(request, evictions.backlog);
            ops.add(op);
            router.submit(op);
        }
        router.flush();
        return ops;
    }

    /**
     * Returns the reply to a request about {@code key}, or throws {@link RedisFailure}.
     *
     * @param since when it was sent; requests sent together share one timeout
     */
    public <T> @Nullable T await(CompletableFuture<T> reply, Key key, long since) {
        return patience.await(reply, router.route(key), since);
    }

    /** Sends a request and awaits its reply. */
    public @Nullable Object call(Request request) {
        long since = System.nanoTime();
        return await(send(request), Objects.requireNonNull(request.key), since);
    }

    /** Writes {@code key} and deletes {@code other}, now or never: see {@link Script#PUT}. */
    public void put(Key key, Key other, byte[] content, long ttlMillis) {
        try {
            clocks.write(
                    router.route(key),
                    deadline -> Replies.number(call(Request.of(Script.PUT, key, other, content, ttlMillis, deadline))));
        } catch (RedisFailure e) {
            if (e.outcomeUnknown()) {
                // A broken connection fails it before its deadline, so it can still land after the caller's eviction.
                Request removal = Request.of(Script.EVICT, key, key);
                threads.after(timeout, () -> evictions.tidy(key, removal));
            }
            throw e;
        }
    }

    public Evictions evictions() {
        return evictions;
    }

    public Threads threads() {
        return threads;
    }

    /** The id of the server process that holds {@code key}; empty if it is withheld or not known yet. */
    public String serverOf(Key key) {
        Node node = router.route(key);
        return node == null ? "" : node.runId();
    }

    /** The tracking on the link to {@code key}'s master, if there is any. */
    public @Nullable Tracking trackingOf(Key key) {
        Node node = router.route(key);
        return node == null ? null : node.tracking();
    }

    /** Why invalidations are not proven to arrive from every master; null if they are. */
    public @Nullable String trackingProblem() {
        for (Node node : router.nodes()) {
            Tracking tracking = node.tracking();
            String problem = tracking == null ? "Redis at " + node.address + " is not connected" : tracking.problem();
            if (problem != null) {
                return problem;
            }
        }
        return router.nodes().isEmpty() ? "Redis is not connected" : null;
    }

    public boolean isOutage() {
        return router.isOutage();
    }

    public List<String> problems() {
        return router.problems();
    }

    public void close() {
        waitUntil(evictions.backlog::isEmpty, LAST_TRY);
        if (!evictions.backlog.isEmpty()) {
            log.warn(
                    "Closing with {} evictions and {} clears that Redis never confirmed. Their keys may be stale until"
                            + " they expire.",
                    evictions.pendingKeys(),
                    evictions.pendingClears());
        }
        router.close();
        threads.close();
        driver.close();
    }

    private static void waitUntil(BooleanSupplier condition, Duration limit) {
        long start = System.nanoTime();
        boolean interrupted = Thread.interrupted();
        while (!condition.getAsBoolean() && System.nanoTime() - start < limit.toNanos()) {
            LockSupport.parkNanos(5_000_000);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
