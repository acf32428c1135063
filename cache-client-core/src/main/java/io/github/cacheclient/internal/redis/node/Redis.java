package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.driver.Address;
import io.github.cacheclient.internal.redis.driver.Driver;
import io.github.cacheclient.internal.redis.driver.NoDriver;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * The client's one way to Redis. Sending never blocks, every reply times out by itself, and a key with an eviction still queued
 * fails as if Redis were out of reach.
 */
public final class Redis {
    private static final Logger log = LoggerFactory.getLogger(Redis.class);
    private static final Duration TICK = Duration.ofMillis(20);
    private static final Duration SHORTEST_CONNECT = Duration.ofSeconds(1);
    private static final Duration START_WAIT = Duration.ofSeconds(5);
    private static final Duration FAREWELL = Duration.ofMillis(500);
    private static final Duration LAST_TRY = Duration.ofSeconds(2);

    private static final ThreadLocal<Gathering> GATHERING = ThreadLocal.withInitial(Gathering::new);

    private final Threads threads;
    private final YieldBeforePark yields = new YieldBeforePark();
    private final Driver driver;
    private final Router router;
    private final ReplyTimeout replies;
    private final Evictions evictions;
    private final TimedWrites writes;
    private final MasterReports reports;
    private final LocalTierKeys localTierKeys;
    private volatile BooleanSupplier backlogIsDrained = () -> true;

    /** Connects, or finds that it cannot, within a few seconds. A disabled client has no {@code factory}. */
    public Redis(
            @Nullable RedisConnectionFactory factory,
            boolean useTemplate,
            Keys keys,
            Threads threads,
            Duration timeout,
            @Nullable Invalidations invalidations,
            Master.Listener listener) {
        Duration connectTimeout = timeout.compareTo(SHORTEST_CONNECT) > 0 ? timeout : SHORTEST_CONNECT;
        String instance = UUID.randomUUID().toString();
        Key canaries = keys.own("canary:" + instance + ":");
        this.localTierKeys = new LocalTierKeys(keys, instance);
        this.threads = threads;
        this.replies = new ReplyTimeout(timeout);
        try {
            this.driver = factory == null ? new NoDriver() : Driver.of(factory, useTemplate, keys, connectTimeout);
        } catch (RuntimeException refused) {
            threads.close();
            throw refused;
        }
        this.router = new Router(new NodeContext(
                driver,
                threads,
                replies,
                timeout,
                connectTimeout,
                invalidations,
                canaries,
                at -> canary(canaries, at),
                localTierKeys,
                this::reports));
        this.evictions = new Evictions(router, threads);
        this.reports = new MasterReports(router, evictions, threads, listener, connectTimeout);
        driver.stayConnectedWhile(() -> !isDrained());
        this.writes = new TimedWrites(router, evictions, this::send, timeout);
        // These are separate tasks, so that one which throws holds up no other.
        threads.every(Duration.ZERO, () -> replies.tick(System.nanoTime()));
        threads.every(TICK, () -> router.tick(System.nanoTime()));
        threads.every(TICK, () -> reports.tick(System.nanoTime()));
        threads.every(TICK, () -> evictions.tick(System.nanoTime()));
        threads.every(
                TICK,
                () -> yields.tick(System.nanoTime(), router.nodes().stream().allMatch(node -> node.pipeline.isNear())));
        waitUntil(() -> factory == null || router.isSettled(), START_WAIT);
    }

    private MasterReports reports() {
        return reports;
    }

    private Key canary(Key prefix, Address master) {
        return router.isCluster() ? prefix.plus(Keys.tag(router.slotOf(master))) : prefix;
    }

    public PendingReply send(Request request) {
        PendingReply reply = new PendingReply(request, evictions.queue);
        Node node = router.submit(reply);
        if (node != null && !GATHERING.get().on) {
            node.pipeline.flush();
        }
        return reply;
    }

    /** Sends an eviction. See {@link Evictions#apply} for the outcome. */
    public CompletableFuture<@Nullable Void> evict(Eviction eviction) {
        CompletableFuture<@Nullable Void> applied = evictions.apply(eviction);
        if (!GATHERING.get().on) {
            flush();
        }
        return applied;
    }

    /**
     * Holds back what {@code sender} sends on this thread, so that it shares one round trip for each master. The sender
     * must not wait. Follow this with {@link #flush} or {@link #linger}.
     */
    public <T> T gather(Supplier<T> sender) {
        Gathering gathering = GATHERING.get();
        boolean outer = gathering.on;
        gathering.on = true;
        try {
            return sender.get();
        } finally {
            gathering.on = outer;
        }
    }

    public void flush() {
        router.flush();
    }

    /** Flushes for a thread that is about to park until {@code reply} is done, and may save it the parking. */
    public void linger(Future<?> reply) {
        yields.linger(reply, router);
    }

    /** Flushes, blocks until a future made from replies is done, and returns its {@link PendingReply#resultOf result}. */
    public <T> @Nullable T await(CompletableFuture<T> reply) {
        if (reply.isDone()) {
            flush();
        } else {
            linger(reply);
        }
        return PendingReply.resultOf(reply);
    }

    /** Sends a request and awaits its reply. */
    public @Nullable Object call(Request request) {
        return await(send(request));
    }

    /** Gives work that somebody else does on {@code key} the timeout of a reply, and the failures of one. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the reply.
    public PendingReply bound(Key key, CompletionStage<?> work) {
        PendingReply reply = new PendingReply(Request.of("GET", key));
        reply.node = router.route(key);
        replies.watch(reply);
        work.whenComplete((result, failure) -> {
            if (failure == null) {
                reply.complete(result);
            } else {
                Throwable cause = Futures.cause(failure);
                reply.completeExceptionally(cause instanceof CacheClientException ? cause : RedisFailure.of(cause));
            }
        });
        return reply;
    }

    /** Writes {@code key} and deletes {@code other}, now or never: see {@link Script#PUT}. */
    public CompletableFuture<@Nullable Void> put(Key key, Key other, byte[] content, long ttlMillis) {
        return writes.put(key, other, content, ttlMillis);
    }

    /**
     * The time in epoch milliseconds on the master of {@code key}, by which its logical expiry is written and judged.
     * Redis is not asked. It is this machine's time only if that master has never told its own.
     */
    public long clockMillis(Key key) {
        Node node = router.route(key);
        return node == null ? System.currentTimeMillis() : node.clock.millis();
    }

    public Evictions evictions() {
        return evictions;
    }

    /** The id of the server process that holds {@code key}; empty if it is withheld or not known yet. */
    public String serverOf(Key key) {
        Node node = router.route(key);
        return node == null ? "" : node.serverOf(key).getNow("");
    }

    /** The same, but it waits for the id if a proxy has still to be asked for it. */
    public String awaitServerOf(Key key) {
        Node node = router.route(key);
        return node == null ? "" : node.serverOf(key).join();
    }

    /** The tracking on the connection to {@code key}'s master, if there is any. */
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

    public LocalTierKeys localTierKeys() {
        return localTierKeys;
    }

    /** Returns the {@linkplain Master#home home} of the key's master; -1 if that cannot be asked about local tiers now. */
    public int homeSlotOf(Key key) {
        return homeSlotOf(router.route(key));
    }

    /** The same for every master that can be asked. */
    public Set<Integer> homeSlots() {
        return router.nodes().stream()
                .map(this::homeSlotOf)
                .filter(home -> home >= 0)
                .collect(Collectors.toSet());
    }

    private int homeSlotOf(@Nullable Node node) {
        return node == null || node.isDown() || node.refusals.ofOwnKeys()
                ? -1
                : reports.homes().homeOf(node);
    }

    public boolean isOutage() {
        return router.isOutage();
    }

    public List<String> problems() {
        return router.problems();
    }

    /** Makes a shutdown wait for a backlog of writes, as it does for queued evictions. */
    public void drainBeforeClosing(BooleanSupplier isDrained) {
        backlogIsDrained = isDrained;
    }

    public void awaitBacklog() {
        waitUntil(backlogIsDrained, LAST_TRY);
    }

    private boolean isDrained() {
        return evictions.isDrained() && backlogIsDrained.getAsBoolean();
    }

    /** Connects again if the connection factory has been stopped, as it is before beans are destroyed. */
    public void prepareToClose() {
        driver.prepareToClose();
        waitUntil(() -> router.nodes().stream().allMatch(Node::hasOpenConnection), FAREWELL);
    }

    public void close() {
        waitUntil(this::isDrained, LAST_TRY);
        if (!evictions.queue.isEmpty()) {
            log.warn(
                    "Closing with {} evictions and {} clears that Redis never confirmed. Their keys may be stale until"
                            + " they expire.",
                    evictions.pendingKeys(),
                    evictions.pendingClears());
        }
        List<PendingReply> farewells = reports.farewell();
        waitUntil(() -> farewells.stream().allMatch(PendingReply::isDone), FAREWELL);
        router.close();
        replies.close();
        threads.close();
        driver.close();
    }

    /** A field, unlike a thread-local's value, can be reset without a call, which a full stack or heap could fail. */
    private static final class Gathering {
        boolean on;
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
