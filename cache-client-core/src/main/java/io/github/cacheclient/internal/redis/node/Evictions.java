package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends evictions, queues those that Redis does not confirm, and replays them. */
public final class Evictions {
    private static final Logger log = LoggerFactory.getLogger(Evictions.class);
    private static final int CHUNK = 1_000;
    private static final long RETRY_NANOS = Duration.ofMillis(200).toNanos();

    final EvictionQueue queue = new EvictionQueue();

    final Fallbacks fallbacks = new Fallbacks();

    private final Router router;
    private final Threads threads;
    private final PrefixScanner scanner;
    private final AtomicBoolean replaying = new AtomicBoolean();
    private volatile long nextReplay = System.nanoTime();

    Evictions(Router router, Threads threads) {
        this.router = router;
        this.threads = threads;
        this.scanner = new PrefixScanner(router, queue);
    }

    /**
     * Sends an eviction with the next flush. The future completes once it is confirmed or queued, and fails only with a
     * {@link CacheClientException}: the key holds another type, or the queue is full.
     */
    CompletableFuture<@Nullable Void> apply(Eviction eviction) {
        Fallbacks.Fallback queueing = fallbacks.arm(() -> queue.addRegardless(eviction));
        try {
            remember(eviction);
            return submit(eviction).handle((reply, failure) -> {
                try {
                    settle(eviction, failure);
                } catch (Error cutShort) {
                    queueing.failed = true;
                    throw cutShort;
                } finally {
                    queueing.cancelled = !queueing.failed;
                }
                return null;
            });
        } catch (Throwable cutShort) {
            queueing.failed = true;
            throw cutShort;
        }
    }

    private void settle(Eviction eviction, @Nullable Throwable failure) {
        if (failure != null && Futures.cause(failure) instanceof CacheClientException wrongType) {
            throw wrongType;
        }
        if (failure != null) {
            queue.add(eviction);
        }
    }

    /** Queues an eviction without trying it first, for a caller that has already waited for Redis in vain. */
    public void queue(Eviction eviction) {
        queue.add(eviction);
    }

    /** The same for a clear. */
    public void queue(PrefixClear clear) {
        queue.add(clear, EvictionQueue.allSlots());
    }

    /** Says whether an eviction of the key, or a clear that covers it, waits to be replayed. */
    public boolean isQueued(Key key) {
        return queue.holds(key);
    }

    /** Queues a request that frees {@code key} sooner than its TTL would. */
    public void tidy(Key key, Request request) {
        queue.addIfRoom(new Eviction(key, List.of(request), () -> null));
    }

    /** Notes that a write is about to be sent, which {@code eviction} must follow if its master is then replaced. */
    public void remember(Eviction eviction) {
        for (Request request : eviction.requests()) {
            Node node = router.route(request.key);
            if (node != null && !node.isDown()) {
                node.recent.add(() -> queue.addRegardless(eviction));
            }
        }
    }

    /**
     * Clears the masters in reach, queues the rest, and counts the keys removed.
     *
     * @throws CacheClientException if a master cannot scan; nothing is queued then
     */
    public long clear(PrefixClear clear) {
        Fallbacks.Fallback queueing = fallbacks.arm(() -> queue.addRegardless(clear, EvictionQueue.allSlots()));
        try {
            // A scan takes as long as it takes, and this thread sees it through.
            queueing.dueAt = System.nanoTime() + Long.MAX_VALUE / 2;
            BitSet slots = EvictionQueue.allSlots();
            long removed = scanner.clear(clear, slots);
            if (!slots.isEmpty()) {
                requireScan(clear.prefix());
                queue.add(clear, slots);
            }
            return removed;
        } catch (Error cutShort) {
            queueing.failed = true;
            throw cutShort;
        } finally {
            queueing.cancelled = !queueing.failed;
        }
    }

    /**
     * Checks, without asking Redis, that {@code prefix} can be cleared.
     *
     * @throws CacheClientException if a master is known not to scan
     */
    public void requireScan(Key prefix) {
        for (Node node : router.nodes()) {
            node.refusals.noteScanNeeded();
            RedisFailure refusal = node.refusals.ofScan();
            if (refusal != null) {
                throw new CacheClientException(
                        "The prefix " + prefix + " was not cleared, because Redis at " + node.address
                                + " refuses SCAN (" + refusal.reason()
                                + "): allow the command, evict the ids one by one,"
                                + " or move to a new key prefix",
                        null);
            }
        }
    }

    /** Whether Redis has confirmed every eviction that has failed once. */
    boolean isDrained() {
        return !fallbacks.anyFailed() && queue.isEmpty();
    }

    public int pendingKeys() {
        return queue.keys.size();
    }

    public int pendingClears() {
        return queue.clears.size();
    }

    private CompletableFuture<?> submit(Eviction eviction) {
        List<CompletableFuture<?>> replies = new ArrayList<>(eviction.requests().size());
        for (Request request : eviction.requests()) {
            Node node = router.route(request.key);
            if (node != null && node.refusals.ofScripts() && request.isRemoval()) {
                replies.add(deleteWithoutScript(request));
            } else {
                PendingReply reply = new PendingReply(request);
                replies.add(reply);
                router.submit(reply);
            }
        }
        return Futures.all(replies);
    }

    /**
     * Deletes both keys of a removal, the second first: a lease must go before its value. STRLEN fails on a key of
     * another type, which is somebody's data.
     */
    private CompletableFuture<?> deleteWithoutScript(Request removal) {
        Key first = new Key(removal.args[0]);
        Key second = new Key(removal.args[1]);
        return router.send(Request.of("STRLEN", first))
                .thenCompose(length -> first.equals(second)
                        ? CompletableFuture.completedFuture(length)
                        : router.send(Request.of("DEL", second)))
                .thenCompose(deleted -> router.send(Request.of("DEL", first)));
    }

    private static boolean confirmed(CompletableFuture<?> replies) {
        try {
            PendingReply.resultOf(replies);
            return true;
        } catch (RedisFailure e) {
            return false;
        }
    }

    void tick(long now) {
        fallbacks.tick(now);
        if (!queue.isEmpty() && now - nextReplay >= 0 && router.nodes().stream().anyMatch(Node::isUp)) {
            threads.startOnce(replaying, this::replay);
        }
    }

    private void replay() {
        List<EvictionQueue.Queued> chunk = new ArrayList<>();
        for (EvictionQueue.Queued queued : queue.keys.values()) {
            if (queued.eviction.requests().stream().allMatch(request -> isUp(request.key))) {
                chunk.add(queued);
            }
            if (chunk.size() == CHUNK) {
                boolean working = replay(chunk);
                chunk.clear();
                if (!working) {
                    break;
                }
            }
        }
        replay(chunk);
        queue.clears.forEach((prefix, queued) -> {
            BitSet left = (BitSet) queued.slots.clone();
            scanner.clear(queued.clear, left);
            if (left.isEmpty()) {
                queue.clears.remove(prefix, queued);
            } else {
                queue.clears.replace(prefix, queued, new EvictionQueue.QueuedClear(queued.clear, left));
            }
        });
        nextReplay = System.nanoTime() + (queue.isEmpty() ? 0 : RETRY_NANOS);
    }

    /** Says whether Redis confirmed any of them. */
    private boolean replay(List<EvictionQueue.Queued> chunk) {
        // Only once while Redis refuses it, or its repeats would push every other write out of memory.
        chunk.stream().filter(queued -> !queued.tidying && !queued.failed).forEach(queued -> remember(queued.eviction));
        List<? extends CompletableFuture<?>> sent =
                chunk.stream().map(queued -> submit(queued.eviction)).toList();
        router.flush();
        boolean any = false;
        for (int i = 0; i < sent.size(); i++) {
            EvictionQueue.Queued queued = chunk.get(i);
            try {
                if (!confirmed(sent.get(i))) {
                    queued.failed = true;
                    continue;
                }
            } catch (CacheClientException wrongType) {
                log.warn("A queued eviction was dropped. {}", wrongType.getMessage());
            }
            if (queued.failed && !queued.tidying) {
                remember(queued.eviction);
            }
            queue.keys.remove(queued.eviction.key(), queued);
            any = true;
        }
        return any;
    }

    private boolean isUp(@Nullable Key key) {
        Node node = router.route(key);
        return node != null && node.isUp();
    }
}
