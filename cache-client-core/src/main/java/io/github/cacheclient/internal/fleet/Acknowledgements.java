package io.github.cacheclient.internal.fleet;

import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Roster;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.LocalTierKeys;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Collects the acknowledgements of one master's local members.
 *
 * <p>After its changes are confirmed, the writer touches a key whose name holds a round's number. Redis announces that to
 * each member behind the changes, so a member that answers with the number has dropped its copies. Changes that wait
 * together share a round, and one poll serves all the rounds.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A round that gets no answer ends at its deadline.
final class Acknowledgements {
    private static final long PROOF_NANOS = LocalTierKeys.PROOF.toNanos();
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(10);

    /** The pause between polls is this share of the time that the latest round has waited. */
    private static final int PAUSE_DIVISOR = 8;

    private final Redis redis;
    private final Time time;
    private final LocalTierKeys keys;
    private final int homeSlot;
    private final LocalMembers members;
    private final List<Round> signalled = new ArrayList<>();
    private @Nullable Round next;
    private boolean polling;

    Acknowledgements(Redis redis, Time time, LocalTierKeys keys, int homeSlot, LocalMembers members) {
        this.redis = redis;
        this.time = time;
        this.keys = keys;
        this.homeSlot = homeSlot;
        this.members = members;
    }

    /** Returns a future that completes once each member has answered or lapsed, or a second after {@code confirmedAt}. */
    CompletableFuture<@Nullable Void> await(List<String> concerned, long confirmedAt) {
        Round round;
        boolean idle;
        synchronized (this) {
            if (next == null) {
                next = new Round(confirmedAt);
            }
            round = next;
            round.awaited.addAll(concerned);
            idle = !polling;
            polling = true;
        }
        CompletableFuture<@Nullable Void> dropped =
                time.within(confirmedAt + PROOF_NANOS - System.nanoTime(), round.answered);
        if (idle) {
            poll();
        }
        return dropped;
    }

    private void poll() {
        try {
            long number = numberToSignal();
            PendingReply answers = redis.gather(() -> {
                if (number > 0) {
                    redis.send(Request.of(Script.SIGNAL, keys.signal(homeSlot, number)));
                }
                members.recentReading();
                return redis.send(Roster.read(keys.acknowledgements(homeSlot, keys.instance())));
            });
            redis.flush();
            answers.thenAccept(reply -> settle(Roster.of(reply).fields()))
                    .whenComplete((settled, failure) -> pollAgain(failure != null));
        } catch (Throwable failure) {
            synchronized (this) {
                polling = false;
            }
            throw failure;
        }
    }

    /** Returns the number of a new round, or of one that a member may have missed while it reconnected; else zero. */
    private synchronized long numberToSignal() {
        Round round = next;
        next = null;
        if (round != null) {
            round.number = keys.nextRound();
            signalled.add(round);
            return round.number;
        }
        Round latest = signalled.isEmpty() ? null : signalled.get(signalled.size() - 1);
        return latest != null && System.nanoTime() - latest.since > PAUSE_DIVISOR * LONGEST_PAUSE ? latest.number : 0;
    }

    private void settle(Map<String, String> answers) {
        List<Round> rounds;
        synchronized (this) {
            rounds = List.copyOf(signalled);
        }
        for (Round round : rounds) {
            round.awaited.removeIf(member ->
                    !members.isServing(member) || Long.parseLong(answers.getOrDefault(member, "0")) >= round.number);
            if (round.awaited.isEmpty()) {
                round.answered.complete(null);
            }
        }
    }

    private void pollAgain(boolean failed) {
        long pause;
        synchronized (this) {
            long now = System.nanoTime();
            signalled.removeIf(round -> round.answered.isDone() || now - round.since > 2 * PROOF_NANOS);
            polling = next != null || !signalled.isEmpty();
            if (!polling) {
                return;
            }
            pause = failed
                    ? LONGEST_PAUSE
                    : next != null ? 0 : (now - signalled.get(signalled.size() - 1).since) / PAUSE_DIVISOR;
        }
        // The timer is used even for no pause, or replies that are there at once would nest these calls without end.
        time.sleep(Math.min(pause, LONGEST_PAUSE)).thenRun(this::poll);
    }

    private static final class Round {
        final CompletableFuture<@Nullable Void> answered = new CompletableFuture<>();
        final Set<String> awaited = new HashSet<>();
        final long since;
        long number;

        Round(long since) {
            this.since = since;
        }
    }
}
