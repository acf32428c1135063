package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests that wait for one node together, in rounds: one flush, with the reads merged into MGETs.
 *
 * <p>A request goes out at once, on its caller's thread, unless a reply is about to come: then it leaves with all that
 * is waiting by then. So batches grow with the load, and a distant Redis adds no wait. A request never joins a command
 * that has been sent, since that could have read the key before an eviction which its caller has seen return. Large
 * requests wait in a queue of their own and go out a little at a time, so that small ones pass them.
 *
 * <p>The queues need no limit of their own: each entry belongs to a waiting caller or a load in flight, one whose
 * caller has given up is dropped unsent, and all are failed when the node's breaker opens.
 */
final class Pipeline {
    /** How long a request may expect to wait for company. */
    private static final long HOLD_NANOS = 250_000;

    private static final int NEAR_ROUNDS = 8;
    private static final int LARGE_BYTES = 32 << 10;
    private static final int MGET_BYTES = 512 << 10;
    private static final int ROUND_BYTES = 1 << 20;
    private static final int LARGE_ROUNDS = 2;

    private final boolean mergeReads;
    private final BiConsumer<PendingReply, RedisFailure> onFailure;
    private final Queue<PendingReply> small = new ConcurrentLinkedQueue<>();
    private final Queue<PendingReply> large = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sending = new AtomicBoolean();
    private volatile @Nullable Wire wire;
    private volatile long lastReply = System.nanoTime();

    Pipeline(boolean mergeReads, BiConsumer<PendingReply, RedisFailure> onFailure) {
        this.mergeReads = mergeReads;
        this.onFailure = onFailure;
    }

    /** Sends on {@code link} from now on; with none, requests wait. */
    void use(@Nullable Connection link) {
        wire = link == null ? null : new Wire(link);
        flush();
    }

    void add(PendingReply op) {
        (op.request.weight < LARGE_BYTES ? small : large).add(op);
    }

    void flush() {
        // The loop looks again after unlocking, for a request whose caller found the lock taken.
        for (Wire to = wire; to != null && to.due() && sending.compareAndSet(false, true); to = wire) {
            try {
                to.sendRound();
            } finally {
                sending.set(false);
            }
        }
    }

    void failWaiting(RedisFailure failure) {
        for (Queue<PendingReply> queue : List.of(small, large)) {
            for (PendingReply op = queue.poll(); op != null; op = queue.poll()) {
                op.completeExceptionally(failure);
            }
        }
    }

    /** Whether the node has been seen to answer within a quarter of a millisecond. */
    boolean isNear() {
        Wire to = wire;
        return to != null && to.provenNear;
    }

    long lastReply() {
        return lastReply;
    }

    /** For how long a reply has been owed and none has come. */
    long silence(long now) {
        Wire to = wire;
        return to == null || to.rounds.get() == 0 ? 0 : Math.min(now - lastReply, now - to.busySince);
    }

    /** A link and what is in flight on it. */
    private final class Wire {
        final Connection link;
        final AtomicInteger rounds = new AtomicInteger();
        final AtomicInteger largeRounds = new AtomicInteger();
        volatile long lastSend;
        volatile long busySince;

        /** Whether so many rounds have been answered, and none quickly, that the distance must be the cause. */
        volatile boolean distant;

        final AtomicInteger slowRounds = new AtomicInteger();
        volatile boolean provenNear;

        Wire(Connection link) {
            this.link = link;
            // Values can be far larger than expected, and an MGET that is still arriving is not silence.
            link.onProgress(() -> lastReply = System.nanoTime());
        }

        boolean due() {
            int inFlight = rounds.get();
            return ((!small.isEmpty() && !worthHolding(inFlight)) || largeDue())
                    && inFlight < link.depth()
                    && link.isOpen();
        }

        /** A near server answers at once or has stalled, and more rounds help in neither case. */
        private boolean worthHolding(int inFlight) {
            return inFlight > 0 && !distant && (inFlight >= NEAR_ROUNDS || System.nanoTime() - lastSend < HOLD_NANOS);
        }

        void timed(long roundTrip) {
            if (!provenNear) {
                provenNear = roundTrip < HOLD_NANOS;
                distant = !provenNear && (distant || slowRounds.incrementAndGet() > 256);
            }
        }

        private boolean largeDue() {
            return !large.isEmpty() && largeRounds.get() < LARGE_ROUNDS;
        }

        void sendRound() {
            Round round = new Round(this);
            round.take(small);
            round.hasLarge = largeDue() && round.take(large);
            if (round.calls.isEmpty()) {
                return;
            }
            lastSend = round.sentAt;
            if (rounds.get() == 0) {
                busySince = lastSend;
            }
            rounds.incrementAndGet();
            if (round.hasLarge) {
                largeRounds.incrementAndGet();
            }
            round.unanswered.set(round.calls.size());
            link.send(round.calls);
        }
    }

    /** The calls of one flush. */
    private final class Round {
        final Wire wire;
        final List<Connection.Call> calls = new ArrayList<>();
        final AtomicInteger unanswered = new AtomicInteger();
        final long sentAt = System.nanoTime();
        boolean hasLarge;

        Round(Wire wire) {
            this.wire = wire;
        }

        /** Takes waiting requests up to the round's size, and says whether there were any. */
        boolean take(Queue<PendingReply> queue) {
            List<PendingReply> reads = new ArrayList<>();
            int readBytes = 0;
            int bytes = 0;
            for (PendingReply op; bytes < ROUND_BYTES && (op = queue.poll()) != null; ) {
                if (op.isDone()) {
                    continue;
                }
                bytes += op.request.weight + 1;
                if (!mergeReads || !op.request.shareable) {
                    addAlone(op);
                    continue;
                }
                reads.add(op);
                readBytes += op.request.weight;
                if (readBytes >= MGET_BYTES) {
                    addMerged(reads);
                    reads = new ArrayList<>();
                    readBytes = 0;
                }
            }
            addMerged(reads);
            return bytes > 0;
        }

        private void addAlone(PendingReply op) {
            calls.add(new Connection.Call(op.request, op.asking, (reply, failure) -> {
                answered(failure);
                finish(op, reply, failure);
            }));
        }

        private void addMerged(List<PendingReply> reads) {
            if (reads.size() <= 1) {
                reads.forEach(this::addAlone);
                return;
            }
            Object[] keys = new Object[reads.size()];
            for (int i = 0; i < keys.length; i++) {
                keys[i] = reads.get(i).request.args[0];
            }
            calls.add(new Connection.Call(Request.of("MGET", keys), false, (reply, failure) -> {
                answered(failure);
                List<?> values = Replies.list(reply);
                for (int i = 0; i < keys.length; i++) {
                    finish(reads.get(i), failure == null ? values.get(i) : null, failure);
                }
            }));
        }

        private void answered(@Nullable RedisFailure failure) {
            if (failure == null || !failure.outcomeUnknown()) {
                lastReply = System.nanoTime();
            }
            if (unanswered.decrementAndGet() == 0) {
                if (hasLarge) {
                    wire.largeRounds.decrementAndGet();
                }
                wire.timed(System.nanoTime() - sentAt);
                wire.rounds.decrementAndGet();
                flush();
            }
        }

        private void finish(PendingReply op, @Nullable Object reply, @Nullable RedisFailure failure) {
            if (failure == null) {
                op.complete(reply);
            } else {
                onFailure.accept(op, failure);
            }
        }
    }
}
