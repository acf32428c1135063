package io.github.cacheclient.internal.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.region.Backoff;
import io.github.cacheclient.internal.tx.Transactions;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.task.TaskDecorator;

/**
 * Starts a background {@link Read} for logically expired values that have just been served. A failure keeps the old
 * value and backs off, for the key and, if it goes on, for the prefix.
 */
final class Refreshes {
    private static final Logger log = LoggerFactory.getLogger(Refreshes.class);

    /** How soon to try again when no load was tried: the executor was full, or another instance has the lock. */
    private static final long RETRY_MILLIS = 100;

    private final Time time;
    private final Transactions transactions;
    private final RebuildExecutor executor;
    private final TaskDecorator decorator;
    private final Cache<Key, Backoff> turns =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

    Refreshes(Time time, Transactions transactions, RebuildExecutor executor, TaskDecorator decorator) {
        this.time = time;
        this.transactions = transactions;
        this.executor = executor;
        this.decorator = decorator;
    }

    /** Refreshes those of the keys that this JVM is neither refreshing nor backing off from. */
    <ID, V> void start(Read<ID, V> served, List<KeyRead<ID>> stale) {
        if (stale.isEmpty() || !served.keyspace.rebuilds.isOver()) {
            return;
        }
        Map<KeyRead<ID>, Backoff> due = new LinkedHashMap<>();
        for (KeyRead<ID> key : stale) {
            Backoff turn = Objects.requireNonNull(turns.get(key.key, unused -> new Backoff(time, 0, 1_000, 30_000)));
            if (turn.claim(served.keyspace.settings.loadTimeout().toMillis())) {
                due.put(key, turn);
            }
        }
        try {
            if (!due.isEmpty()) {
                executor.execute(CallerContext.around(() -> run(served, due), decorator));
            }
        } catch (RuntimeException rejected) {
            served.count(Count.REBUILD_REJECTIONS);
            due.values().forEach(turn -> turn.pause(RETRY_MILLIS));
        }
    }

    private <ID, V> void run(Read<ID, V> served, Map<KeyRead<ID>, Backoff> due) {
        // An executor may run the task on its caller's thread, inside a transaction whose rows must not be stored.
        if (!served.keyspace.rebuilds.isOver() || transactions.current() != null) {
            due.values().forEach(turn -> turn.pause(RETRY_MILLIS));
            return;
        }
        CallScope scope =
                new CallScope(served.scope.keyScope(), null, RunningLoad.current(), CallScope.Caller.BLOCKING);
        Read<ID, V> refresh = new Read<>(
                served.path, served.policy, Purpose.REFRESH, scope, served.loader, List.copyOf(due.keySet()));
        try {
            BlockingDriver.run(refresh);
            settle(refresh, due);
        } catch (Throwable failure) {
            failed(refresh);
            due.values().forEach(Backoff::failed);
            Key key = refresh.keys.get(0).key;
            if (Thread.currentThread().isInterrupted()
                    || NestedExceptionUtils.getMostSpecificCause(failure) instanceof InterruptedException) {
                // That is how an executor stops, so every shutdown would warn.
                log.debug("The rebuild of {} was interrupted", key);
            } else {
                log.warn("The rebuild of {} failed, so its old value is served a while longer", key, failure);
            }
        }
    }

    private <ID> void settle(Read<ID, ?> refresh, Map<KeyRead<ID>, Backoff> due) {
        Set<KeyState.Outcome> outcomes = EnumSet.noneOf(KeyState.Outcome.class);
        due.forEach((key, turn) -> {
            KeyState.Outcome outcome = ((KeyState.Done) key.state).outcome();
            outcomes.add(outcome);
            switch (outcome) {
                case STORED -> turns.asMap().remove(key.key, turn);
                case FOUND, SKIPPED -> turn.pause(RETRY_MILLIS);
                case NOT_STORED -> turn.pause(10 * RETRY_MILLIS);
                case REDIS_FAILED -> turn.failed();
            }
        });
        if (outcomes.contains(KeyState.Outcome.REDIS_FAILED)) {
            // The node logs what Redis said.
            failed(refresh);
        } else if (outcomes.contains(KeyState.Outcome.STORED) || outcomes.contains(KeyState.Outcome.NOT_STORED)) {
            refresh.keyspace.rebuilds.succeeded();
        }
    }

    private static void failed(Read<?, ?> refresh) {
        refresh.count(Count.REBUILD_FAILURES);
        refresh.keyspace.rebuilds.failed();
    }
}
