package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One call on the read path: its policy, its deadline, and the load permit that it may hold. */
public final class Read<ID, V> {
    public final Keyspace region;
    public final StoredFormat<V> type;
    final Strategy strategy;
    public final long ttlMillis;

    /** Null for a lookup, whose caller loads for itself, or never does. */
    final @Nullable Loader<ID, V> loader;

    @Nullable
    TransactionBuffer transaction;

    /** A warm-up waits for nobody's load, and loads nothing that it cannot store. */
    public boolean warmUp;

    /** Only a lookup, which holds no lease, may leave before Redis has answered its write-back. */
    boolean awaitsWrites = true;

    private boolean holdsPermit;
    private boolean clockStarted;
    private long deadline;

    public Read(
            Keyspace region, StoredFormat<V> type, Strategy strategy, long ttlMillis, @Nullable Loader<ID, V> loader) {
        this.region = region;
        this.type = type;
        this.strategy = strategy;
        this.ttlMillis = ttlMillis;
        this.loader = loader;
    }

    /** The same policy for another thread, without the transaction. */
    Read<ID, V> detached(Loader<ID, V> background) {
        return new Read<>(region, type, strategy, ttlMillis, background);
    }

    public boolean expiresLogically() {
        return strategy == Strategy.LOGICAL_EXPIRE;
    }

    boolean hasWritten(Key key) {
        return transaction != null && transaction.hasWritten(key);
    }

    /** Whether it may neither wait for a load nor make others wait for its own. */
    boolean isPassive() {
        return loader == null || transaction != null;
    }

    /** The time left of the load timeout, which starts with the first wait. */
    long nanosLeft() {
        long now = System.nanoTime();
        if (!clockStarted) {
            clockStarted = true;
            deadline = now + region.settings.loadTimeout().toNanos();
        }
        return deadline - now;
    }

    /** A transaction holds a database connection, so its pool bounds it, and waiting would starve that pool. */
    private boolean needsPermit() {
        return !holdsPermit && transaction == null && !region.state.cap.isCoveredByOuterLoader();
    }

    boolean holdsPermit() {
        return holdsPermit;
    }

    boolean wouldGetPermit() {
        return region.state.cap.hasRoom() || !needsPermit();
    }

    boolean tryPermit() {
        if (needsPermit()) {
            holdsPermit = region.state.cap.tryAcquire();
            return holdsPermit;
        }
        return true;
    }

    void awaitPermit(Key key) {
        try {
            if (!tryPermit()) {
                holdsPermit = region.state.cap.acquire(nanosLeft());
                if (!holdsPermit) {
                    throw overloaded("a permit to load " + key);
                }
            }
        } catch (InterruptedException e) {
            throw interrupted(key, e);
        }
    }

    void holdPermitUntil(CompletionStage<?> load) {
        if (holdsPermit) {
            holdsPermit = false;
            load.whenComplete((result, failure) -> region.state.cap.release());
        }
    }

    void releasePermit() {
        if (holdsPermit) {
            holdsPermit = false;
            region.state.cap.release();
        }
    }

    CacheOverloadException overloaded(String awaited) {
        region.count(Count.OVERLOADS);
        return new CacheOverloadException("Waited "
                + region.settings.loadTimeout().toMillis() + " ms for " + awaited
                + " in region " + region.state.name() + " (" + region.state.cap + "): look for a slow database or"
                + " loaders that call each other, or raise load-timeout or max-concurrent-loads");
    }

    static CacheClientException interrupted(Key key, InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new CacheClientException("Interrupted while waiting for " + key, cause);
    }
}
