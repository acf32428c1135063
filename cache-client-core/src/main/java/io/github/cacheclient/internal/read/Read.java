package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.concurrent.CallLifetime;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Policy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call on the read path. It holds no thread: a driver calls {@link #advance} until that returns null, and in between
 * either {@linkplain BlockingDriver parks} or {@linkplain AsyncDriver returns}. One thread uses it at a time.
 *
 * <p>Each id has one {@link KeyState}. The read takes the ids in the most urgent state, has that state's step start a
 * {@link Round} for them, waits for the round, and gives each id the state that follows.
 *
 * <p><b>Fresh after evict.</b> A loaded value is stored only by compare-and-set on a fence that was in the key before
 * the load began, so a DEL from anywhere voids it. A load is shared only with callers who saw its fence in Redis during
 * their own call. Sharing by key would hand a load from before an eviction to a caller from after it.
 *
 * <p><b>One load.</b> The fence is normally a lease, taken with SET NX and renewed while the loader runs.
 *
 * <p><b>No deadlock.</b> A read loads all that it has claimed before it waits for anybody, and holds neither lease nor
 * permit while it waits. So it waits only for loaders that are running. Those can wait in turn, through a nested read;
 * {@link ClaimStep}, {@link WaitStep} and {@link ReadPermit} each break one kind of false cycle that this allows.
 *
 * <p><b>Without Redis.</b> An id that Redis fails once goes on without it: its load is shared by key within this JVM,
 * under the same cap, and the read does not wait for Redis again.
 */
public final class Read<ID, V> {
    /** This many ids share a round trip and a loader call. Each such chunk has a load timeout of its own. */
    static final int CHUNK = 1_000;

    final ReadPath path;
    final Policy<V> policy;
    final Keyspace keyspace;
    final Purpose purpose;
    final CallScope scope;
    final Loader<ID, V> loader;
    final CallLifetime lifetime = new CallLifetime();
    final ReadPermit permit = new ReadPermit(this);

    /** The ids, in the order asked. */
    final List<KeyRead<ID>> keys;

    private List<KeyRead<ID>> chunk;
    private int chunkEnd;
    private List<KeyRead<ID>> inRound = List.of();
    private @Nullable Round round;
    private List<SharedLoad> owned = List.of();
    private @Nullable Long waitingSince;
    private @Nullable Throwable failure;
    private boolean cancelled;

    /** The expired values that it has just served, and that are to be rebuilt in the background. */
    private List<KeyRead<ID>> refreshes = List.of();

    /** Whether it has seen an expired value that {@code stale-if-error} could serve. */
    private boolean mayFallBack;

    /** The failure that it has swallowed in the hope of such values. */
    private @Nullable Throwable excused;

    Read(
            ReadPath path,
            Policy<V> policy,
            Purpose purpose,
            CallScope scope,
            Loader<ID, V> loader,
            List<KeyRead<ID>> keys) {
        this.path = path;
        this.policy = policy;
        this.keyspace = policy.keyspace();
        this.purpose = purpose;
        this.scope = scope;
        this.loader = loader;
        this.keys = keys;
        this.chunkEnd = Math.min(keys.size(), CHUNK);
        this.chunk = chunkEnd == keys.size() ? keys : keys.subList(0, chunkEnd);
    }

    /**
     * Runs until it must wait, and returns what to wait for; null when every id is answered. The driver must flush before
     * it waits. A failure is thrown once all that the read held has been freed.
     */
    @Nullable
    CompletableFuture<?> advance() {
        while (failure == null) {
            try {
                return run();
            } catch (Throwable thrown) {
                if (mayFallBack && excused == null && isLoadFailure(thrown)) {
                    fallBack(thrown);
                } else {
                    fail(thrown);
                }
            }
        }
        CompletableFuture<?> freeing = Objects.requireNonNull(round).pending();
        if (freeing != null) {
            return freeing;
        }
        throw Futures.rethrow(Objects.requireNonNull(failure));
    }

    private @Nullable CompletableFuture<?> run() {
        while (round != null || startRound()) {
            Round current = Objects.requireNonNull(round);
            CompletableFuture<?> pending = current.pending();
            if (pending != null) {
                return pending;
            }
            for (int i = 0; i < inRound.size(); i++) {
                inRound.get(i).state = current.outcome(i);
            }
            round = null;
            current.finish();
        }
        permit.release();
        return null;
    }

    /** Starts the most urgent step, and says whether there was one. */
    private boolean startRound() {
        KeyState.Step step = mostUrgent();
        while (step == null && chunkEnd < keys.size()) {
            chunk = keys.subList(chunkEnd, Math.min(keys.size(), chunkEnd + CHUNK));
            chunkEnd += chunk.size();
            waitingSince = null;
            owned = List.of();
            mayFallBack = false;
            excused = null;
            step = mostUrgent();
        }
        if (step == null) {
            return false;
        }
        if (cancelled && step != KeyState.Step.STORE) {
            throw new CancellationException();
        }
        inRound = chunk.size() == 1 ? chunk : due(step);
        round = path.start(step, this, inRound);
        return true;
    }

    private KeyState.@Nullable Step mostUrgent() {
        KeyState.Step most = null;
        for (int i = 0; i < chunk.size(); i++) {
            KeyState.Step step = chunk.get(i).state.step();
            if (step != null && (most == null || step.compareTo(most) < 0)) {
                most = step;
            }
        }
        return most;
    }

    private List<KeyRead<ID>> due(KeyState.Step step) {
        List<KeyRead<ID>> due = new ArrayList<>(chunk.size());
        for (KeyRead<ID> key : chunk) {
            if (key.state.step() == step) {
                due.add(key);
            }
        }
        return due;
    }

    /** Says whether it waits for a load or a permit, and not just for Redis. */
    boolean waitsLong() {
        return round != null && round.isLong();
    }

    /** Ends the read with {@code reason}, which the next {@link #advance} throws. */
    void fail(Throwable reason) {
        failure = reason;
        freeAll();
    }

    private void freeAll() {
        inRound = List.of();
        Round abandoned = round;
        Round freeing = new Round(0);
        round = freeing;
        if (abandoned != null) {
            abandoned.abandon();
        }
        permit.release();
        freeing.awaitAll(owned.stream()
                .filter(load -> !load.outlivesCall())
                .map(path::release)
                .toList());
    }

    /** An interrupt, a cancellation or a value that cannot be stored is no sign of a failing database. */
    private static boolean isLoadFailure(Throwable thrown) {
        return thrown instanceof Exception
                && !(thrown instanceof CacheValueException || thrown instanceof CancellationException)
                && !Thread.currentThread().isInterrupted();
    }

    /** Frees what the read holds, and looks for expired values to answer the remaining ids with. */
    private void fallBack(Throwable thrown) {
        excused = thrown;
        freeAll();
        for (KeyRead<ID> key : chunk) {
            if (key.state.step() != null) {
                key.state = new KeyState.Fetch(KeyState.Fetch.Look.AFTER_FAILURE, 0);
            }
        }
    }

    void mayFallBack() {
        mayFallBack = true;
    }

    Throwable excused() {
        return Objects.requireNonNull(excused);
    }

    /** Throws the failure that no expired value can make up for after all. */
    RuntimeException excusedFailure() {
        throw Futures.rethrow(excused());
    }

    void refreshLater(KeyRead<ID> stale) {
        if (refreshes.isEmpty()) {
            refreshes = new ArrayList<>();
        }
        refreshes.add(stale);
    }

    List<KeyRead<ID>> takeRefreshes() {
        List<KeyRead<ID>> due = refreshes;
        refreshes = List.of();
        return due;
    }

    /** Ends the read as soon as that takes nothing from other callers: a load that they may share is finished first. */
    void cancel() {
        cancelled = true;
        if (failure == null && waitsLong() && owned.stream().allMatch(load -> load.result.isDone())) {
            fail(new CancellationException());
        }
    }

    /** Notes a load that this read must finish, or else free. */
    SharedLoad own(SharedLoad load) {
        if (owned.isEmpty()) {
            owned = new ArrayList<>();
        }
        owned.add(load);
        return load;
    }

    /** Says whether the read is for all of those keys, among others. */
    boolean asksForAll(Set<Key> others) {
        return others.size() <= chunk.size()
                && chunk.stream()
                                .map(key -> key.key)
                                .distinct()
                                .filter(others::contains)
                                .count()
                        == others.size();
    }

    /** Returns when the read first had to wait, which is when its load timeout starts. */
    long waitingSince() {
        if (waitingSince == null) {
            waitingSince = path.time.nanos();
        }
        return waitingSince;
    }

    long nanosLeft() {
        return waitingSince() + timeoutNanos() - path.time.nanos();
    }

    long timeoutNanos() {
        return keyspace.settings.loadTimeout().toNanos();
    }

    void count(Count count) {
        keyspace.region.increment(count);
    }

    CacheOverloadException timedOut(String awaited) {
        return overloaded("Waited " + keyspace.settings.loadTimeout().toMillis() + " ms for " + awaited);
    }

    CacheOverloadException overloaded(String problem) {
        count(Count.OVERLOADS);
        return new CacheOverloadException(problem + " in region " + keyspace.region.name() + " (" + keyspace.region.cap
                + "): look for a slow database or loaders that call each other, or raise load-timeout or"
                + " max-concurrent-loads");
    }

    /** Returns the value of the one id of a finished read, or {@code ifSkipped} if it was not cached and not loaded. */
    @SuppressWarnings("unchecked") // Every value came through this read's format or loader.
    public @Nullable V value(@Nullable V ifSkipped) {
        KeyState.Done done = (KeyState.Done) keys.get(0).state;
        return done.outcome() == KeyState.Outcome.SKIPPED ? ifSkipped : (V) done.value();
    }

    /** Returns the values of a finished read in the order asked, without the ids that have no row. */
    @SuppressWarnings("unchecked")
    public Map<ID, V> values() {
        Map<ID, V> found = new LinkedHashMap<>(2 * keys.size());
        for (KeyRead<ID> key : keys) {
            Object value = ((KeyState.Done) key.state).value();
            if (value != null) {
                found.put(key.id, (V) value);
            }
        }
        return found;
    }
}
