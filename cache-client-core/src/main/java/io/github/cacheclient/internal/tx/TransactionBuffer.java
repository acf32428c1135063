package io.github.cacheclient.internal.tx;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one client holds back until a transaction completes. Thread-safe, since asynchronous calls use it too.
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

    private static final int MAX_CLEARS = 1_000;
    private static final int ENTRY_BYTES = 256;

    /** Null if it is unknown whether the transaction's rows may be stored, so that none is. */
    private final @Nullable Snapshot snapshot;

    private final boolean storesPuts;
    private final Map<Key, Eviction> evictions = new HashMap<>();
    private final Map<Key, Changes.Put> puts = new HashMap<>();
    private final Map<Key, PrefixClear> clears = new HashMap<>();
    private final Map<Key, Request> fills = new HashMap<>();
    private long heldBytes;
    private boolean open;
    private volatile boolean redisFailed;
    private volatile boolean committing;
    private volatile boolean rollingBack;

    /** The transaction's view of the database. */
    interface Snapshot {
        /** Says whether its rows may be stored at all. */
        boolean isCacheable();

        /** Says whether it was taken after this JVM first saw the fence of that name, and notes that it has seen it. */
        boolean isNewerThan(String fence);
    }

    TransactionBuffer(boolean open, @Nullable Snapshot snapshot, boolean storesPuts) {
        this.open = open;
        this.snapshot = snapshot;
        this.storesPuts = storesPuts;
    }

    /** Holds an eviction back. Returns false if the transaction has completed, so that the caller must apply it. */
    public synchronized boolean defer(Eviction eviction) {
        Key key = eviction.key();
        if (open && (evictions.size() < MAX_EVICTIONS || evictions.containsKey(key))) {
            evictions.put(key, eviction);
            puts.remove(key);
        } else if (open) {
            PrefixClear wider = eviction.wider().get();
            if (wider == null || !wider.covers(key)) {
                throw full(key);
            }
            defer(wider);
            wider.alongside().forEach(other -> evictions.put(other.key(), other));
        }
        return open;
    }

    /** Holds a clear back, as {@link #defer(Eviction)} does an eviction. */
    public synchronized boolean defer(PrefixClear clear) {
        if (open && clears.size() >= MAX_CLEARS && !clears.containsKey(clear.prefix())) {
            throw full(clear.prefix());
        }
        if (open) {
            clears.putIfAbsent(clear.prefix(), clear);
        }
        return open;
    }

    private CacheOverloadException full(Key key) {
        return new CacheOverloadException(
                "This transaction holds " + evictions.size() + " evictions and " + clears.size()
                        + " clears, and has no room for " + key + ": split it, or clear a prefix that covers its keys");
    }

    /** Counts a value that is about to be put as held until commit, and says whether it may be. */
    public synchronized boolean reservePut(int bytes) {
        return storesPuts && !redisFailed && reserve(bytes);
    }

    /** Stores a value at commit in place of its deferred eviction, unless the key has been evicted again since. */
    @SuppressWarnings("ReferenceEquality") // Identity tells one eviction of a key from the next.
    public synchronized void storeAtCommit(Changes.Put put) {
        Key key = put.instead().key();
        if (open && evictions.get(key) == put.instead()) {
            puts.put(key, put);
        }
    }

    /** Makes later puts into evictions at once, so that a silent Redis costs the transaction one timeout. */
    public void redisFailed() {
        redisFailed = true;
    }

    /** Says whether the cache may lag behind this transaction's own changes to the key. */
    public synchronized boolean hasWritten(Key key) {
        return open
                && (evictions.containsKey(key)
                        || (!clears.isEmpty() && clears.values().stream().anyMatch(clear -> clear.covers(key))));
    }

    public synchronized boolean storesLoads() {
        return open && snapshot != null && snapshot.isCacheable();
    }

    /** Says whether the fence was there before the transaction began. Ask when it is seen, for later transactions' sake. */
    public boolean beganAfter(String fence) {
        return snapshot != null && snapshot.isNewerThan(fence);
    }

    public synchronized void fillAtCommit(Key key, Request store, int bytes) {
        if (open && (fills.containsKey(key) || reserve(bytes))) {
            fills.put(key, store);
        }
    }

    private boolean reserve(int bytes) {
        boolean room = heldBytes + bytes <= MAX_HELD_BYTES;
        if (room) {
            heldBytes += ENTRY_BYTES + bytes;
        }
        return room;
    }

    void beforeCommit() {
        committing = true;
    }

    void beforeCompletion() {
        rollingBack = !committing;
    }

    /**
     * Closes the buffer once the transaction is over, whatever its outcome. It is still open if the outcome is unknown, or
     * if it joined while the after-commit callbacks were running.
     */
    synchronized @Nullable Changes afterCompletion(boolean rolledBack) {
        // Spring also reports a rollback after most exceptions from COMMIT, though the commit may have gone through.
        if (rolledBack && rollingBack) {
            open = false;
        }
        return close(false);
    }

    /** Closes the buffer, and returns what is to be done; null if that is nothing. */
    synchronized @Nullable Changes close(boolean mayStore) {
        if (!mayStore) {
            puts.clear();
            fills.clear();
        }
        fills.keySet().removeIf(this::hasWritten);
        boolean due = open && !(evictions.isEmpty() && clears.isEmpty() && fills.isEmpty());
        open = false;
        evictions.keySet().removeAll(puts.keySet());
        return due
                ? new Changes(
                        List.copyOf(evictions.values()),
                        List.copyOf(puts.values()),
                        List.copyOf(clears.values()),
                        List.copyOf(fills.values()))
                : null;
    }
}
