package io.github.cacheclient.internal.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Backoff;
import io.github.cacheclient.internal.region.Keyspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.task.TaskDecorator;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Reloads logically expired values in the background. One instance takes the key's lock, checks that the old content is
 * still there, and stores by compare-and-set on it, so an eviction wins. A failure keeps the old value and backs off,
 * for the key and, if it goes on, for the region.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A lock is freed without waiting.
public final class Rebuilds {
    private static final Logger log = LoggerFactory.getLogger(Rebuilds.class);

    /** How soon to try again when no load was tried: the executor was full, or another instance has the lock. */
    private static final long RETRY_MILLIS = 100;

    private final Redis redis;
    private final Keys keys;
    private final LeasedLoads flights;
    private final LoadStep loads;
    private final RebuildExecutor executor;
    private final TaskDecorator decorator;
    private final Cache<Key, Backoff> turns =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

    public Rebuilds(
            Redis redis,
            Keys keys,
            LeasedLoads flights,
            LoadStep loads,
            RebuildExecutor executor,
            TaskDecorator decorator) {
        this.redis = redis;
        this.keys = keys;
        this.flights = flights;
        this.loads = loads;
        this.executor = executor;
        this.decorator = decorator;
    }

    /**
     * Starts one rebuild for those of the keys that this JVM is neither rebuilding nor backing off from. A warm-up runs
     * it itself, since it would outrun any executor's queue.
     */
    <ID, V> void start(Read<ID, V> query, List<KeyRead<ID, V>> stale) {
        Keyspace region = query.region;
        if (!region.rebuilds.isOver()) {
            return;
        }
        List<Job<ID, V>> jobs = new ArrayList<>();
        for (KeyRead<ID, V> served : stale) {
            Backoff turn = turns.get(served.key, unused -> new Backoff(0, 1_000, 30_000));
            if (turn.claim(region.settings.loadTimeout().toMillis())) {
                KeyRead<ID, V> want = query.warmUp ? served : new KeyRead<>(served.id, served.key);
                want.fence = served.seen;
                jobs.add(new Job<>(want, keys.own("lock:" + want.key.text()), turn));
            }
        }
        if (jobs.isEmpty()) {
            return;
        }
        if (query.warmUp) {
            run(query, jobs);
            return;
        }
        Read<ID, V> detached = query.detached(ids -> {
            List<@Nullable V> values = Objects.requireNonNull(query.loader).load(ids);
            jobs.forEach(job -> dropIfIdChanged(region, job.want));
            return values;
        });
        try {
            executor.execute(CallerContext.around(() -> runInBackground(detached, jobs), decorator));
        } catch (RuntimeException rejected) {
            region.count(Count.REBUILD_REJECTIONS);
            jobs.forEach(job -> job.turn.pause(RETRY_MILLIS));
        }
    }

    /**
     * The caller has moved on, and may have reused a mutable id, whose row would now be another key's. The old value then
     * goes unreplaced, and the next read loads on its own thread.
     */
    private void dropIfIdChanged(Keyspace region, KeyRead<?, ?> want) {
        if (want.fence != null && !region.idText(want.key).equals(String.valueOf(want.id))) {
            redis.send(Request.of(Script.DELETE_IF, want.key, want.fence));
            want.fence = null;
        }
    }

    private <ID, V> void runInBackground(Read<ID, V> query, List<Job<ID, V>> jobs) {
        try {
            run(query, jobs);
        } catch (Throwable e) {
            Key key = jobs.get(0).want.key;
            if (Thread.currentThread().isInterrupted()
                    || NestedExceptionUtils.getMostSpecificCause(e) instanceof InterruptedException) {
                // That is how an executor stops, so every shutdown would warn.
                log.debug("The rebuild of {} was interrupted", key);
            } else {
                log.warn("The rebuild of {} failed, so its old value is served a while longer", key, e);
            }
        }
    }

    private <ID, V> void run(Read<ID, V> query, List<Job<ID, V>> jobs) {
        Keyspace region = query.region;
        List<SharedLoad> locks = new ArrayList<>();
        List<Job<ID, V>> due = List.of();
        try {
            // An executor may run the task on its caller's thread, inside a transaction whose rows must not be stored.
            if (region.rebuilds.isOver() && !TransactionSynchronizationManager.isActualTransactionActive()) {
                query.awaitPermit(jobs.get(0).want.key);
                due = unchanged(region, lock(region, jobs, locks));
                loads.load(query, due.stream().map(Job::want).toList());
            }
        } catch (RedisFailure e) {
            // The node reports its own trouble.
        } catch (Throwable e) {
            region.count(Count.REBUILD_FAILURES);
            region.rebuilds.failed();
            jobs.forEach(job -> job.turn.failed());
            throw e;
        } finally {
            query.releasePermit();
            locks.forEach(flights::release);
        }
        if (!due.isEmpty()) {
            region.rebuilds.succeeded();
        }
        for (Job<ID, V> job : jobs) {
            if (job.want.stored) {
                turns.asMap().remove(job.want.key, job.turn);
            } else {
                job.turn.pause(job.want.loaded ? 10 * RETRY_MILLIS : RETRY_MILLIS);
            }
        }
    }

    /** Returns the jobs whose lock it won, and adds to {@code locks} all that it tried. */
    private <ID, V> List<Job<ID, V>> lock(Keyspace region, List<Job<ID, V>> jobs, List<SharedLoad> locks) {
        long since = System.nanoTime();
        jobs.forEach(job -> locks.add(flights.open(job.lockKey, region)));
        List<CompletableFuture<Boolean>> tries =
                locks.stream().map(flights::tryLock).toList();
        List<Job<ID, V>> won = new ArrayList<>();
        for (int i = 0; i < jobs.size(); i++) {
            if (Boolean.TRUE.equals(redis.await(tries.get(i)))) {
                won.add(jobs.get(i));
            }
        }
        return won;
    }

    /** Another instance may have rebuilt a key between the caller's read and our lock. */
    private <ID, V> List<Job<ID, V>> unchanged(Keyspace region, List<Job<ID, V>> jobs) {
        long since = System.nanoTime();
        List<PendingReply> reads = redis.sendAll(jobs.stream()
                .map(job -> Request.get(job.want.key, region.valueBytes(jobs.size())))
                .toList());
        List<Job<ID, V>> same = new ArrayList<>();
        for (int i = 0; i < jobs.size(); i++) {
            KeyRead<ID, V> want = jobs.get(i).want;
            byte[] content = (byte[]) redis.await(reads.get(i));
            dropIfIdChanged(region, want);
            if (want.fence != null && Arrays.equals(want.fence, content)) {
                same.add(jobs.get(i));
            }
        }
        return same;
    }

    private record Job<ID, V>(KeyRead<ID, V> want, Key lockKey, Backoff turn) {}
}
