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

    final EvictionQueue backlog = new EvictionQueue();

    private final Router router;
    private final Threads threads;
    private final PrefixScanner sweeper;
    private final AtomicBoolean replaying = new AtomicBoolean();
    private volatile long nextReplay = System.nanoTime();

    Evictions(Router router, Threads threads) {
        this.router = router;
        this.threads = threads;
        this.sweeper = new PrefixScanner(router, backlog);
    }

    /**
     * Sends an eviction with the next flush. The future completes once it is confirmed or queued, and fails only with a
     * {@link CacheClientException}: the key holds another type, or the queue is full.
     */
    CompletableFuture<@Nullable Void> apply(Eviction eviction) {
        remember(eviction);
        return submit(eviction).handle((reply, failure) -> {
            if (failure != null && Futures.cause(failure) instanceof CacheClientException wrongType) {
                throw wrongType;
            }
            if (failure != null) {
                backlog.add(eviction);
            }
            return null;
        });
    }

    /** Queues an eviction without trying it first, for a caller that has already waited for Redis in vain. */
    public void queue(Eviction eviction) {
        backlog.add(eviction);
    }

    /** Queues a request that frees {@code key} sooner than its TTL would. */
    public void tidy(Key key, Request request) {
        backlog.addIfRoom(new Eviction(key, List.of(request), () -> null));
    }

    /** Notes that a write is about to be sent, which {@code eviction} must follow if its master is then replaced. */
    public void remember(Eviction eviction) {
        for (Request request : eviction.requests()) {
            Node node = router.route(request.key);
            if (node != null && !node.isDown()) {
                node.recent.add(() -> backlog.addRegardless(eviction));
            }
        }
    }

    /** Sweeps the masters in reach, queues the rest, and counts the keys removed. */
    public long clear(PrefixClear sweep) {
        BitSet slots = EvictionQueue.allSlots();
        long removed = sweeper.sweep(sweep, slots);
        if (!slots.isEmpty()) {
            backlog.add(sweep, slots);
        }
        return removed;
    }

    public int pendingKeys() {
        return backlog.keys.size();
    }

    public int pendingClears() {
        return backlog.sweeps.size();
    }

    private CompletableFuture<?> submit(Eviction eviction) {
        List<PendingReply> replies = new ArrayList<>(eviction.requests().size());
        for (Request request : eviction.requests()) {
            PendingReply reply = new PendingReply(request);
            replies.add(reply);
            router.submit(reply);
        }
        return Futures.all(replies);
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
        if (!backlog.isEmpty()
                && now - nextReplay >= 0
                && router.nodes().stream().anyMatch(Node::isUp)) {
            threads.startOnce(replaying, this::replay);
        }
    }

    private void replay() {
        List<EvictionQueue.Queued> chunk = new ArrayList<>();
        for (EvictionQueue.Queued queued : backlog.keys.values()) {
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
        backlog.sweeps.forEach((prefix, queued) -> {
            BitSet left = (BitSet) queued.slots.clone();
            sweeper.sweep(queued.sweep, left);
            if (left.isEmpty()) {
                backlog.sweeps.remove(prefix, queued);
            } else {
                backlog.sweeps.replace(prefix, queued, new EvictionQueue.QueuedSweep(queued.sweep, left));
            }
        });
        nextReplay = System.nanoTime() + (backlog.isEmpty() ? 0 : RETRY_NANOS);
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
            backlog.keys.remove(queued.eviction.key(), queued);
            any = true;
        }
        return any;
    }

    private boolean isUp(@Nullable Key key) {
        Node node = router.route(key);
        return node != null && node.isUp();
    }
}
