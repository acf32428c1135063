package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.read.KeyRead.Step;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Redis;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** WaitStep, within the load timeout, for a permit, for a load in this JVM, or for another instance's lease to go. */
public final class WaitStep {
    private static final long SHORTEST_POLL = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_POLL = TimeUnit.MILLISECONDS.toNanos(50);

    /** The pause between polls is this share of the time waited, so it adds a 64th to a wait at most. */
    private static final int POLL_DIVISOR = 64;

    private final Redis redis;

    /** For each lease that is being polled, what its other waiters in this JVM wait on. */
    private final Map<String, CompletableFuture<Sighting>> watches = new ConcurrentHashMap<>();

    public WaitStep(Redis redis) {
        this.redis = redis;
    }

    /** Leaves each waiting want answered, or ready to be fetched again. */
    <ID, V> void await(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        KeyRead<ID, V> queued = null;
        KeyRead<ID, V> watching = null;
        boolean lostRace = false;
        for (KeyRead<ID, V> want : wants) {
            switch (want.step) {
                case QUEUE -> queued = want;
                case WATCH -> watching = want;
                case FETCH -> lostRace = true;
                case JOIN -> join(query, want);
                case LOAD, DONE -> {}
            }
            if (want.step == Step.QUEUE || want.step == Step.WATCH) {
                want.step = Step.FETCH;
            }
        }
        // One wait serves the batch: the rest are looked at again after it.
        if (queued != null) {
            query.awaitPermit(queued.key);
        } else if (watching != null && !lostRace) {
            watch(query, watching);
        }
    }

    private <ID, V> void join(Read<ID, V> query, KeyRead<ID, V> want) {
        CompletableFuture<byte @Nullable []> result = Objects.requireNonNull(want.flight).result;
        want.flight = null;
        want.step = Step.FETCH;
        if (!result.isDone()) {
            query.region.count(Count.WAITS);
        }
        byte[] content = await(query, want.key, result);
        if (content == null) {
            return;
        }
        Stored<V> stored = decoded(query, content);
        if (stored == null) {
            want.alone = true;
        } else {
            want.answer(stored.value());
        }
    }

    private <ID, V> void watch(Read<ID, V> query, KeyRead<ID, V> want) {
        query.region.count(Count.WAITS);
        byte[] lease = Objects.requireNonNull(want.seen);
        String token = Replies.text(lease);
        CompletableFuture<Sighting> mine = new CompletableFuture<>();
        CompletableFuture<Sighting> theirs = watches.putIfAbsent(token, mine);
        Sighting sighting = Sighting.ABANDONED;
        if (theirs != null) {
            sighting = Objects.requireNonNull(await(query, want.key, theirs));
        } else {
            try {
                sighting = poll(query, want.guard, lease);
            } finally {
                watches.remove(token);
                mine.complete(sighting);
            }
        }
        want.offline = sighting == Sighting.REDIS_FAILED;
        want.leasesOutlived += sighting == Sighting.ABANDONED ? 0 : 1;
        // Each waiter saw the lease, and this came after it, so it is as fresh as a read of the waiter's own.
        byte[] content = sighting.content;
        Stored<V> stored = content == null || Tokens.isToken(content) ? null : decoded(query, content);
        if (stored != null && stored.expireAt() > System.currentTimeMillis()) {
            want.answer(stored.value());
        }
    }

    /** Null if it was written for another type. */
    private static <V> @Nullable Stored<V> decoded(Read<?, V> query, byte[] content) {
        try {
            return query.type.read(content, query.expiresLogically());
        } catch (RuntimeException undecodable) {
            return null;
        }
    }

    private Sighting poll(Read<?, ?> query, Key guard, byte[] lease) {
        query.releasePermit();
        long start = System.nanoTime();
        while (query.nanosLeft() > 0) {
            long pause = (System.nanoTime() - start) / POLL_DIVISOR;
            LockSupport.parkNanos(Math.max(SHORTEST_POLL, Math.min(pause, LONGEST_POLL)));
            if (Thread.interrupted()) {
                throw Read.interrupted(guard, new InterruptedException());
            }
            try {
                byte[] content = (byte[]) redis.call(Request.get(guard, query.region.valueBytes(1)));
                if (!Arrays.equals(lease, content)) {
                    return new Sighting(content);
                }
            } catch (RedisFailure e) {
                return Sighting.REDIS_FAILED;
            }
        }
        throw query.overloaded("another instance to load " + guard);
    }

    private static <T> @Nullable T await(Read<?, ?> query, Key key, CompletableFuture<T> result) {
        query.releasePermit();
        try {
            return result.get(query.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw query.overloaded("another caller to load " + key);
        } catch (InterruptedException e) {
            throw Read.interrupted(key, e);
        } catch (ExecutionException e) {
            throw WaitStep.<RuntimeException>unchanged(((LoadFailure) Objects.requireNonNull(e.getCause())).thrown);
        }
    }

    /** A loader can throw a checked exception that it does not declare, and those who share its load get the same. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> RuntimeException unchanged(Throwable thrown) throws E {
        throw (E) thrown;
    }

    /** What a key held once its lease had gone. Compared by identity. */
    private static final class Sighting {
        static final Sighting REDIS_FAILED = new Sighting(null);

        /** The polling caller left, so another must poll. */
        static final Sighting ABANDONED = new Sighting(null);

        final byte @Nullable [] content;

        Sighting(byte @Nullable [] content) {
            this.content = content;
        }
    }

    /** Carries a loader's exception through a future, which would unwrap or replace some kinds. */
    static final class LoadFailure extends Exception {
        private static final long serialVersionUID = 1L;

        final Throwable thrown;

        LoadFailure(Throwable thrown) {
            super(null, null, false, false);
            this.thrown = thrown;
        }
    }
}
