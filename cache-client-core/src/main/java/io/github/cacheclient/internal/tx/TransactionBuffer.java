package io.github.cacheclient.internal.tx;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.write.Entry;
import io.github.cacheclient.internal.write.Invalidation;
import io.github.cacheclient.internal.write.WriteIntents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one client holds back until a transaction completes. Thread-safe, since asynchronous calls use it too. No future
 * that it returns fails, since the database's outcome stands whatever Redis does.
 *
 * <p>Just before the commit it announces its keys with {@link WriteIntents}, and it removes or replaces them only once the
 * outcome is known. That can be long after Spring's after-commit callbacks, if Spring has joined a JTA transaction.
 *
 * <p>A loader in a transaction may read uncommitted rows, so nothing is stored before commit. It may also read a
 * snapshot from before the last eviction, so its fence must be older than the transaction itself: the first miss only
 * leaves a marker, and a transaction that began after this JVM saw the marker stores.
 */
public final class TransactionBuffer {
    /** Past this, further values are simply not cached. */
    private static final long MAX_HELD_BYTES = 32L << 20;

    /** Past this, further evictions merge into a clear of their prefix. */
    private static final int MAX_EVICTIONS = 100_000;

    /** No clear can stand in for the eviction of a tag, so keys must not crowd tags out. */
    private static final int ROOM_FOR_TAGS = 100_000;

    private static final int MAX_CLEARS = 1_000;
    private static final int ENTRY_BYTES = 256;

    private final Commits commits;
    private final Snapshot snapshot;
    private final Map<Key, Invalidation> evictions = new HashMap<>();
    private final Map<Key, Put> puts = new HashMap<>();
    private final Map<Key, PrefixClear> clears = new HashMap<>();
    private final Map<Key, Fill> fills = new HashMap<>();

    /** The clears that have not run since they were asked for, or since Spring last reported a commit. */
    private final Set<Key> clearsDue = new HashSet<>();

    private WriteIntents.@Nullable Holder intents;
    private long heldBytes;
    private boolean open;
    private boolean committing;
    private boolean rollingBack;
    private boolean partlyRolledBack;
    private volatile boolean redisFailed;

    /** What is known of the transaction itself. By default that is nothing. */
    interface Snapshot {
        /** Says whether the rows that it loads may be stored at all. */
        default boolean storesLoads() {
            return false;
        }

        /** Says whether the values that it puts may be. */
        default boolean storesPuts() {
            return false;
        }

        /** Says whether it began after this JVM first saw the fence of that name, and notes that it has seen it. */
        default boolean isNewerThan(String fence) {
            return false;
        }

        /** Says whether its commit is under way, for a buffer that may have joined too late to be told. */
        default boolean isCommitting() {
            return false;
        }
    }

    /**
     * A value to store at commit.
     *
     * @param marker what the key must still hold by then
     * @param unchanged says whether the object is still what was put
     */
    public record Put(Invalidation key, String marker, Entry entry, BooleanSupplier unchanged) {}

    /** The write-back of a loaded value. */
    record Fill(Key key, Fence fence, Entry entry) {}

    TransactionBuffer(Commits commits, Snapshot snapshot, boolean open) {
        this.commits = commits;
        this.snapshot = snapshot;
        this.open = open;
    }

    /**
     * Holds evictions back. If the commit is under way, as it is for a JPA entity listener, they are announced at once.
     *
     * @return null if the transaction has completed, so that the caller must apply them
     */
    public synchronized @Nullable CompletableFuture<?> defer(List<Invalidation> keys) {
        if (!open) {
            return null;
        }
        if (keys.isEmpty()) {
            return Futures.done();
        }
        List<Invalidation> held = hold(keys);
        return committing ? announce(held) : Futures.done();
    }

    /** Holds back the eviction that a put begins with, and says whether it did. Follow it with {@link #announceIfCommitting}. */
    public synchronized boolean deferPut(Invalidation key) {
        if (open) {
            hold(List.of(key));
        }
        return open;
    }

    public synchronized CompletableFuture<?> announceIfCommitting(Invalidation key) {
        return open && committing && evictions.containsKey(key.key()) ? announce(List.of(key)) : Futures.done();
    }

    private List<Invalidation> hold(List<Invalidation> keys) {
        noteChange();
        List<Invalidation> held = new ArrayList<>(keys.size());
        for (Invalidation key : keys) {
            int limit = key.isTag() ? MAX_EVICTIONS + ROOM_FOR_TAGS : MAX_EVICTIONS;
            if (evictions.size() < limit || evictions.containsKey(key.key())) {
                evictions.put(key.key(), key);
                puts.remove(key.key());
                held.add(key);
                continue;
            }
            PrefixClear wider = key.wider().get();
            if (wider == null || !wider.covers(key.key())) {
                throw full(key.key());
            }
            defer(wider);
        }
        return held;
    }

    /** Holds a clear back. Returns false if the transaction has completed, so that the caller must apply it. */
    public synchronized boolean defer(PrefixClear clear) {
        if (open && clears.size() >= MAX_CLEARS && !clears.containsKey(clear.prefix())) {
            throw full(clear.prefix());
        }
        if (open) {
            noteChange();
            clears.merge(clear.prefix(), clear, TransactionBuffer::merged);
            clearsDue.add(clear.prefix());
        }
        return open;
    }

    private static PrefixClear merged(PrefixClear earlier, PrefixClear later) {
        Map<Key, Eviction> alongside = new HashMap<>();
        Stream.concat(earlier.alongside().stream(), later.alongside().stream())
                .forEach(eviction -> alongside.put(eviction.key(), eviction));
        return earlier.along(List.copyOf(alongside.values()));
    }

    private void noteChange() {
        if (evictions.isEmpty() && clears.isEmpty()) {
            committing = committing || snapshot.isCommitting();
            commits.opened(this);
        }
    }

    private CacheOverloadException full(Key key) {
        return new CacheOverloadException(
                "This transaction holds " + evictions.size() + " evictions and " + clears.size()
                        + " clears, and has no room for " + key + ": split it, or clear a prefix that covers its keys");
    }

    /** Counts a value that is about to be put as held until commit, and says whether it may be. */
    public synchronized boolean reservePut(int bytes) {
        return snapshot.storesPuts() && !redisFailed && reserve(bytes);
    }

    /** Stores a value at commit in place of its deferred eviction, unless the key has been evicted again since. */
    @SuppressWarnings("ReferenceEquality") // Identity tells one eviction of a key from the next.
    public synchronized void storeAtCommit(Put put) {
        if (open && evictions.get(put.key.key()) == put.key) {
            puts.put(put.key.key(), put);
        }
    }

    /** Makes later puts into evictions at once, so that a silent Redis costs the transaction one timeout. */
    public void redisFailed() {
        redisFailed = true;
    }

    /** Says whether the cache may lag behind this transaction's own changes to the key, which may be a tag's. */
    public synchronized boolean hasWritten(Key key) {
        return open
                && (evictions.containsKey(key)
                        || (!clears.isEmpty() && clears.values().stream().anyMatch(clear -> clear.covers(key))));
    }

    public synchronized boolean storesLoads() {
        return open && snapshot.storesLoads();
    }

    /** Says whether the fence was there before the transaction began. Ask when it is seen, for later transactions' sake. */
    public boolean beganAfter(String fence) {
        return snapshot.isNewerThan(fence);
    }

    public synchronized void fillAtCommit(Key key, Fence fence, Entry entry) {
        if (open && (fills.containsKey(key) || reserve(entry.content.length))) {
            fills.put(key, new Fill(key, fence, entry));
        }
    }

    private boolean reserve(int bytes) {
        boolean room = heldBytes + bytes <= MAX_HELD_BYTES;
        if (room) {
            heldBytes += ENTRY_BYTES + bytes;
        }
        return room;
    }

    synchronized CompletableFuture<?> beforeCommit() {
        committing = true;
        return announce(evictions.values());
    }

    /** Hides the keys for {@code duration}, for a client that may be unable to when the transaction commits. */
    synchronized CompletableFuture<?> announceFor(Duration duration) {
        intents().lastAtLeast(duration);
        return announce(evictions.values());
    }

    private CompletableFuture<?> announce(Collection<Invalidation> keys) {
        return keys.isEmpty()
                ? Futures.done()
                : intents().announce(keys, key -> puts.containsKey(key) ? puts.get(key).marker : "");
    }

    private WriteIntents.Holder intents() {
        if (intents == null) {
            intents = commits.intents.newHolder();
        }
        return intents;
    }

    synchronized void beforeCompletion() {
        rollingBack = !committing;
    }

    /**
     * Applies what no intent covers, so that the application's own after-commit work reads nothing old. Under JTA, Spring
     * calls this once too early and again in time.
     */
    CompletableFuture<?> afterCommit(boolean usedSavepoints, Executor scans) {
        List<Invalidation> unprotected;
        List<PrefixClear> all;
        WriteIntents.Holder holder;
        synchronized (this) {
            committing = true;
            partlyRolledBack |= usedSavepoints;
            if (evictions.isEmpty() && clears.isEmpty()) {
                return Futures.done();
            }
            holder = intents();
            unprotected = evictions.values().stream()
                    .filter(key -> !holder.isProtected(key))
                    .toList();
            unprotected.forEach(key -> puts.remove(key.key()));
            all = List.copyOf(clears.values());
            clearsDue.clear();
        }
        return commits.apply(holder, unprotected, List.of(), List.of(), all, scans);
    }

    /** Closes the buffer. A transaction whose outcome is unknown evicts, and stores nothing. */
    CompletableFuture<?> afterCompletion(boolean committed, boolean rolledBack, Executor scans) {
        WriteIntents.Holder holder;
        synchronized (this) {
            if (!open || (evictions.isEmpty() && clears.isEmpty() && fills.isEmpty())) {
                open = false;
                return Futures.done();
            }
            holder = intents();
            holder.end();
            if (!committed || partlyRolledBack) {
                puts.clear();
                fills.clear();
            }
            // Spring also reports a rollback after most exceptions from COMMIT, though the commit may have gone
            // through.
            if (rolledBack && rollingBack) {
                evictions.keySet().removeIf(key -> !holder.holds(key));
                clears.clear();
            } else if (committed) {
                fills.keySet().removeIf(this::hasWritten);
                clears.keySet().retainAll(clearsDue);
            }
            evictions.keySet().removeAll(puts.keySet());
            open = false;
        }
        return commits.apply(holder, evictions.values(), puts.values(), fills.values(), clears.values(), scans)
                .thenRun(() -> commits.completed(this));
    }
}
