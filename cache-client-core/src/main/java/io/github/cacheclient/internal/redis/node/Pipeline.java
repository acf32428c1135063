package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.ReplyShape;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests that wait for one node together, in rounds: one flush, with the reads merged into MGETs.
 *
 * <p>A request goes out at once, on its caller's thread, unless a reply is about to come or many are owed: then it
 * leaves a moment later with all that is waiting by then. So batches grow with the load. A request never joins a command
 * that has been sent, since that could have read the key before an eviction which its caller has seen return. Large
 * requests wait in a queue of their own and go out a little at a time, so that small ones pass them.
 *
 * <p>The queues need no limit of their own: each entry belongs to a waiting caller, a load in flight or a bounded
 * backlog, one that has timed out is dropped unsent, and all are failed when the node's breaker opens.
 */
final class Pipeline {
    private static final int LARGE_BYTES = 32 << 10;
    private static final int MGET_BYTES = 512 << 10;
    private static final int ROUND_BYTES = 1 << 20;

    /** The driver reads no reply while it encodes a round, and a long round would look like a silent server. */
    private static final int ROUND_CALLS = 500;

    private final boolean cluster;
    private final Time time;
    private final BiConsumer<PendingReply, RedisFailure> onFailure;
    private final Queue<PendingReply> small = new ConcurrentLinkedQueue<>();
    private final Queue<PendingReply> large = new ConcurrentLinkedQueue<>();
    private volatile boolean mergeReads;
    private volatile @Nullable Wire wire;
    private volatile long lastReply = System.nanoTime();

    Pipeline(boolean cluster, Time time, BiConsumer<PendingReply, RedisFailure> onFailure) {
        this.cluster = cluster;
        this.time = time;
        this.onFailure = onFailure;
    }

    /** Sends on {@code next} from now on; with none, requests wait. */
    void use(@Nullable Wire next) {
        if (next != null) {
            // Values can be far larger than expected, and a reply that is still arriving is not silence.
            next.connection.onProgress(() -> {
                long now = System.nanoTime();
                next.noteProgress(now);
                lastReply = now;
            });
            mergeReads = !cluster;
        }
        wire = next;
    }

    @Nullable
    Wire wire() {
        return wire;
    }

    void add(PendingReply reply) {
        reply.round = null;
        (reply.request.weight < LARGE_BYTES ? small : large).add(reply);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If the alarm fails, the next reply or tick flushes.
    void flush() {
        // The loop looks again after unlocking, for a request whose caller found the lock taken.
        for (Wire to = wire;
                to != null && to.isDue(!small.isEmpty(), !large.isEmpty()) && to.tryStartSending();
                to = wire) {
            try {
                Round round = new Round(to, onFailure);
                round.take(small);
                round.hasLarge = !large.isEmpty() && to.hasRoomForLarge() && round.take(large);
                round.send();
            } catch (Throwable cutShort) {
                to.fault = Wire.ERROR;
                throw cutShort;
            } finally {
                to.sending = 0;
            }
        }
        Wire to = wire;
        if (to != null && !small.isEmpty() && to.claimAlarm()) {
            time.sleep(Wire.DISTANT_HOLD_NANOS).thenRun(this::flush);
        }
    }

    /** Sends requests about the node itself. They pass the queues, follow no redirection, and do not time out. */
    void sendAhead(Wire to, List<PendingReply> replies) {
        try {
            Round round = new Round(to, PendingReply::completeExceptionally);
            replies.forEach(round::addAlone);
            round.send();
        } catch (Throwable cutShort) {
            to.fault = Wire.ERROR;
            throw cutShort;
        }
    }

    void failWaiting(RedisFailure failure) {
        for (Queue<PendingReply> queue : List.of(small, large)) {
            for (PendingReply reply = queue.poll(); reply != null; reply = queue.poll()) {
                reply.completeExceptionally(failure);
            }
        }
    }

    boolean isNear() {
        Wire to = wire;
        return to != null && to.isNear();
    }

    long lastReply() {
        return lastReply;
    }

    /** Whether bytes have moved within the last {@code nanos}, as far as can be told. */
    boolean hasProgressed(long now, long nanos) {
        Wire to = wire;
        return now - lastReply < nanos || (to != null && to.isUploading(now));
    }

    /** For how long a reply has been owed and none has come. */
    long silence(long now) {
        Wire to = wire;
        return to == null ? 0 : Math.min(now - lastReply, to.owedFor(now));
    }

    /** The calls of one flush. */
    final class Round {
        final Wire wire;
        final BiConsumer<PendingReply, RedisFailure> onFailure;
        final List<Connection.Call> calls = new ArrayList<>();
        final AtomicInteger unanswered = new AtomicInteger();
        final long sentAt = System.nanoTime();
        final long number;
        volatile long lastAnswer = sentAt;
        int requests;
        boolean hasLarge;
        long uploadNanos;

        Round(Wire wire, BiConsumer<PendingReply, RedisFailure> onFailure) {
            this.wire = wire;
            this.onFailure = onFailure;
            this.number = wire.nextRound();
        }

        /** Whether any bytes that arrive are this round's. */
        boolean isReceiving() {
            return wire.isReceiving(number);
        }

        /** Whether it has a pooled socket to itself, which has been silent for {@code nanos} and so may be dead. */
        boolean isStuck(long now, long nanos) {
            return wire.connection.isPooled()
                    && now - lastAnswer - Math.max(uploadNanos, wire.unseenTransferNanos()) >= nanos;
        }

        /** Takes waiting requests up to the round's size, and says whether there were any. */
        boolean take(Queue<PendingReply> queue) {
            List<PendingReply> reads = new ArrayList<>();
            int readBytes = 0;
            int bytes = 0;
            int callLimit = calls.size() + ROUND_CALLS;
            for (PendingReply reply;
                    bytes < ROUND_BYTES && calls.size() < callLimit && (reply = queue.poll()) != null; ) {
                reply.round = this;
                if (reply.isDone()) {
                    continue;
                }
                requests++;
                bytes += reply.request.weight + 1;
                if (!mergeReads || !reply.mergeable) {
                    addAlone(reply);
                    continue;
                }
                reads.add(reply);
                readBytes += reply.request.weight;
                if (readBytes >= MGET_BYTES) {
                    addMerged(reads);
                    reads = new ArrayList<>();
                    readBytes = 0;
                }
            }
            addMerged(reads);
            return bytes > 0;
        }

        void addAlone(PendingReply reply) {
            Request request = reply.request;
            Key anchor = cluster || request.key == null ? null : request.key.anchor;
            uploadNanos += request.uploadNanos();
            calls.add(new Connection.Call(
                    anchor == null ? request : request.routedBy(anchor), reply.asking, (value, failure) -> {
                        try {
                            wire.noteTransfer(request, value);
                            RedisFailure outcome = answered(
                                    failure,
                                    failure != null || request.replyShape().fits(value));
                            if (outcome == null) {
                                reply.complete(value);
                            } else {
                                onFailure.accept(reply, outcome);
                            }
                        } catch (Throwable cutShort) {
                            wire.fault = Wire.ERROR;
                        }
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
            Request merged = Request.of("MGET", keys);
            calls.add(new Connection.Call(merged, false, (values, failure) -> {
                try {
                    wire.noteTransfer(merged, values);
                    finishMerged(reads, values instanceof List<?> list ? list : List.of(), failure);
                } catch (Throwable cutShort) {
                    wire.fault = Wire.ERROR;
                }
            }));
        }

        private void finishMerged(List<PendingReply> reads, List<?> values, @Nullable RedisFailure failure) {
            boolean fits = values.size() == reads.size();
            for (int i = 0; fits && i < values.size(); i++) {
                fits = ReplyShape.TEXT.fits(values.get(i));
            }
            RedisFailure outcome = answered(failure, failure != null || fits);
            if (outcome == null) {
                for (int i = 0; i < reads.size(); i++) {
                    reads.get(i).complete(values.get(i));
                }
            } else if (outcome.outcomeUnknown() || outcome.is("UNSENT")) {
                reads.forEach(read -> onFailure.accept(read, outcome));
            } else {
                readOneByOne(reads, outcome);
            }
        }

        /** The refusal may be about one key, one shard or MGET itself, as when a Cluster is behind a plain host name. */
        private void readOneByOne(List<PendingReply> reads, RedisFailure refusal) {
            if (refusal.is("CROSSSLOT") || refusal.deniesCommand()) {
                mergeReads = false;
            }
            for (PendingReply read : reads) {
                read.mergeable = false;
                add(read);
            }
            flush();
        }

        void send() {
            if (!calls.isEmpty()) {
                unanswered.set(calls.size());
                wire.roundSent(sentAt, requests, hasLarge, uploadNanos);
                // A reply may be kept for long, and must not hold the others of its round in memory.
                List<Connection.Call> leaving = List.copyOf(calls);
                calls.clear();
                wire.connection.send(leaving);
            }
        }

        /** Counts a call as answered, and returns its failure. No reply is believed once the wire is in doubt. */
        private @Nullable RedisFailure answered(@Nullable RedisFailure failure, boolean fits) {
            if (!fits) {
                wire.fault = Wire.OUT_OF_STEP;
            }
            String fault = wire.fault;
            if (fault != null) {
                return RedisFailure.unanswered(fault);
            }
            if (failure == null || !failure.outcomeUnknown()) {
                long now = System.nanoTime();
                lastAnswer = now;
                lastReply = now;
            }
            if (unanswered.decrementAndGet() == 0) {
                wire.roundAnswered(sentAt, requests, hasLarge);
                flush();
            }
            return failure;
        }
    }
}
