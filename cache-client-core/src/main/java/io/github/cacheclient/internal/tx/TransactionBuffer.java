package io.github.cacheclient.internal.tx;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.write.Change;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ReflectionUtils;

/**
 * What one client holds back until a transaction completes.
 *
 * <p>A loader in a transaction may read uncommitted rows, so nothing is stored before commit. It may also read a
 * snapshot from before the last eviction, so its fence must be older than the transaction itself: the first miss only
 * leaves a marker, and a transaction that began after this JVM saw the marker stores.
 */
public final class TransactionBuffer extends BoundToTransaction {
    /** Past this, further values are simply not cached. */
    private static final long MAX_HELD_BYTES = 32L << 20;

    private static final int ENTRY_BYTES = 256;

    /** Once Redis has failed a put, later ones become evictions at once. */
    public boolean redisFailed;

    private final Transactions client;
    private final @Nullable TransactionStart start = TransactionStart.current();
    private final Map<Key, Change> changes = new HashMap<>();
    private final Map<Key, PrefixClear> clears = new HashMap<>();

    /** Guarded by this, since a lookup may be filled from another thread. */
    private final Map<Key, Request> loaded = new HashMap<>();

    private long heldBytes;
    private volatile boolean open;
    private boolean committing;
    private boolean rollingBack;

    TransactionBuffer(Transactions client, boolean open) {
        super(client);
        this.client = client;
        this.open = open;
    }

    boolean isOpen() {
        return open;
    }

    public void defer(Change change) {
        changes.put(change.key(), change);
    }

    public void defer(PrefixClear sweep) {
        clears.putIfAbsent(sweep.prefix(), sweep);
    }

    /** Whether the cache may lag behind this transaction's own changes to the key. */
    public boolean hasWritten(Key key) {
        return open
                && (changes.containsKey(key)
                        || (!clears.isEmpty() && clears.values().stream().anyMatch(sweep -> sweep.covers(key))));
    }

    public boolean canStore() {
        if (open && start == null) {
            client.explainUnknownStart();
        }
        return open && start != null && !start.insideAnother;
    }

    public boolean beganAfter(byte[] token) {
        return start != null && start.nanos - client.firstSeen(token) > 0;
    }

    /** Counts a value as held until commit, and says whether there was room. */
    public synchronized boolean reserve(int bytes) {
        boolean room = heldBytes + bytes <= MAX_HELD_BYTES;
        if (room) {
            heldBytes += ENTRY_BYTES + bytes;
        }
        return room;
    }

    public synchronized void storeAfterCommit(Key key, Request store, int bytes) {
        if (open && (loaded.containsKey(key) || reserve(bytes))) {
            loaded.put(key, store);
        }
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        committing = true;
    }

    @Override
    public void beforeCompletion() {
        rollingBack = !committing;
    }

    @Override
    public void afterCommit() {
        complete(!usedSavepoints());
    }

    @Override
    public void afterCompletion(int status) {
        super.afterCompletion(status);
        // Spring also reports a rollback after most exceptions from COMMIT, though the commit may have gone through.
        if (status == STATUS_ROLLED_BACK && rollingBack) {
            open = false;
        }
        // Still open if the outcome is unknown, or if this joined while the after-commit callbacks were running.
        complete(false);
    }

    private void complete(boolean mayStore) {
        List<Request> stores;
        synchronized (this) {
            if (!open) {
                return;
            }
            loaded.keySet().removeIf(key -> !mayStore || hasWritten(key));
            stores = List.copyOf(loaded.values());
            open = false;
        }
        List<Change> due = changes.values().stream()
                .map(change -> mayStore ? change : change.storing(() -> null))
                .toList();
        client.changes.complete(due, clears.values(), stores);
    }

    /**
     * Whether part of the work may have been rolled back. Before 6.2 Spring announces no savepoint, but in every version
     * the JDBC connection holder counts them.
     */
    private static boolean usedSavepoints() {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            Field counter = ReflectionUtils.findField(resource.getClass(), "savepointCounter");
            if (counter != null) {
                ReflectionUtils.makeAccessible(counter);
                if (!Integer.valueOf(0).equals(ReflectionUtils.getField(counter, resource))) {
                    return true;
                }
            }
        }
        return false;
    }
}
