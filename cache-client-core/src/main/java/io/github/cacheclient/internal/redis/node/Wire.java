package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Connection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A connection and the count of what is in flight on it.
 *
 * <p>An error that cuts a send or a reply short leaves both in doubt. Nothing is repaired: whoever catches it writes
 * {@link #fault}, which takes neither stack nor heap, and the node replaces the whole wire at its next tick.
 */
final class Wire {
    static final String ERROR = "an error in this JVM cut a request or a reply short";
    static final String OUT_OF_STEP = "a reply came that belongs to another request";
    static final String CLOSED = "the connection was closed";

    private static final AtomicIntegerFieldUpdater<Wire> SENDING =
            AtomicIntegerFieldUpdater.newUpdater(Wire.class, "sending");

    /** How long a request may expect to wait for company. */
    private static final long HOLD_NANOS = 250_000;

    /** The same for a distant server, once it owes {@link #MANY_REQUESTS} replies. */
    static final long DISTANT_HOLD_NANOS = 100_000;

    private static final int MANY_REQUESTS = 32;

    private static final long LONG_TRANSFER_NANOS = 100_000_000;
    private static final int NEAR_ROUNDS = 8;
    private static final int LARGE_ROUNDS = 2;
    private static final int SLOW_ROUNDS_UNTIL_DISTANT = 256;

    final Connection connection;

    /** Why nothing more is sent on it, and no reply is believed; null while it is sound. */
    volatile @Nullable String fault;

    /** 1 while a thread makes up a round. It is released by a plain write, which cannot fail. */
    volatile int sending;

    /** The most bytes that one request or reply has had. It is kept only for a pool, which cannot tell of bytes arriving. */
    private final AtomicLong largestTransfer = new AtomicLong();

    /** Whether the bytes of one round have been moving for a long time. */
    private volatile boolean inLongTransfer;

    private volatile long lastAnswer = System.nanoTime();

    private final AtomicLong sentRounds = new AtomicLong();
    private final AtomicLong answeredRounds = new AtomicLong();
    private final AtomicInteger owedRequests = new AtomicInteger();
    private final AtomicInteger largeRounds = new AtomicInteger();
    private final AtomicInteger slowRounds = new AtomicInteger();
    private volatile long lastSend;
    private volatile long alarmAt = System.nanoTime();
    private volatile long busySince;
    private volatile long uploadsDoneBy;

    /** Whether so many rounds have been answered, and none quickly, that the distance must be the cause. */
    private volatile boolean distant;

    private volatile boolean provenNear;

    Wire(Connection connection) {
        this.connection = connection;
    }

    boolean isOpen() {
        return fault == null && connection.isOpen();
    }

    void close() {
        if (fault == null) {
            fault = CLOSED;
        }
        connection.close();
    }

    boolean tryStartSending() {
        return SENDING.compareAndSet(this, 0, 1);
    }

    private int roundsInFlight() {
        long answered = answeredRounds.get();
        return (int) (sentRounds.get() - answered);
    }

    /** Whether a round should leave now, given what is waiting. */
    boolean isDue(boolean smallWaiting, boolean largeWaiting) {
        if (!smallWaiting && !largeWaiting) {
            return false;
        }
        int inFlight = roundsInFlight();
        if (inFlight > 0 && inLongTransfer) {
            // A request sent now would wait all the same, and if its caller gave up, its reply would delay the next.
            return false;
        }
        return ((smallWaiting && !worthHolding(inFlight)) || (largeWaiting && hasRoomForLarge()))
                && inFlight < connection.depth()
                && isOpen();
    }

    /**
     * A near server answers at once or has stalled, and more rounds help in neither case. A distant one gets a round for
     * each request, until there are so many that their system calls cost more than a short wait does.
     */
    private boolean worthHolding(int inFlight) {
        return distant
                ? owedRequests.get() >= MANY_REQUESTS && System.nanoTime() - lastSend < DISTANT_HOLD_NANOS
                : inFlight >= NEAR_ROUNDS || (inFlight > 0 && System.nanoTime() - lastSend < HOLD_NANOS);
    }

    /** Says whether a request that is being held needs an alarm, since the next reply may be long in coming. */
    boolean claimAlarm() {
        if (!distant) {
            return false;
        }
        long now = System.nanoTime();
        if (now - alarmAt < 0 || now - lastSend >= HOLD_NANOS) {
            return false;
        }
        alarmAt = now + DISTANT_HOLD_NANOS;
        return true;
    }

    boolean hasRoomForLarge() {
        return largeRounds.get() < LARGE_ROUNDS;
    }

    long nextRound() {
        return sentRounds.get();
    }

    /** Counts a round that is about to be sent. */
    void roundSent(long now, int requests, boolean large, long uploadNanos) {
        owedRequests.addAndGet(requests);
        lastSend = now;
        if (roundsInFlight() == 0) {
            busySince = now;
        }
        if (large) {
            uploadsDoneBy = (isUploading(now) ? uploadsDoneBy : now) + uploadNanos;
            largeRounds.incrementAndGet();
        }
        sentRounds.incrementAndGet();
    }

    void noteProgress(long now) {
        boolean isLong = now - lastAnswer > LONG_TRANSFER_NANOS && now - busySince > LONG_TRANSFER_NANOS;
        if (isLong != inLongTransfer) {
            inLongTransfer = isLong;
        }
    }

    void roundAnswered(long sentAt, int requests, boolean large) {
        owedRequests.addAndGet(-requests);
        long now = System.nanoTime();
        lastAnswer = now;
        if (inLongTransfer) {
            inLongTransfer = false;
        }
        if (large) {
            largeRounds.decrementAndGet();
        }
        if (!provenNear) {
            provenNear = now - sentAt < HOLD_NANOS;
            distant = !provenNear && (distant || slowRounds.incrementAndGet() > SLOW_ROUNDS_UNTIL_DISTANT);
        }
        answeredRounds.incrementAndGet();
    }

    /** Whether no earlier round is unanswered, so that any bytes which arrive are this one's. */
    boolean isReceiving(long round) {
        return !connection.isPooled() && round <= answeredRounds.get();
    }

    /** Notes the size of an answered request and its reply, since a later read may bring as much. */
    void noteTransfer(Request request, @Nullable Object reply) {
        if (connection.isPooled()) {
            largestTransfer.accumulateAndGet(
                    Math.max(request.shareable ? 0 : request.weight, sizeOf(reply)), Math::max);
        }
    }

    private static long sizeOf(@Nullable Object reply) {
        if (reply instanceof List<?> parts) {
            return parts.stream().mapToLong(Wire::sizeOf).sum();
        }
        return reply instanceof byte[] bytes ? bytes.length : 0;
    }

    /** How long a pooled socket may seem silent while a reply is in fact arriving on it. */
    long unseenTransferNanos() {
        return Request.uploadNanos(largestTransfer.get());
    }

    /** Whether it has been seen to answer within a quarter of a millisecond. */
    boolean isNear() {
        return provenNear;
    }

    /** Whether a large request may still be on its way, so that Redis has had nothing to answer yet. */
    boolean isUploading(long now) {
        return largeRounds.get() > 0 && uploadsDoneBy - now > 0;
    }

    /** For how long a reply has been owed without a break. */
    long owedFor(long now) {
        return roundsInFlight() == 0 || isUploading(now) ? 0 : now - busySince;
    }
}
