package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheClientBuilder.LoadObserver;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.read.KeyRead.Step;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Region;
import io.github.cacheclient.internal.write.EntryEncoder;
import io.github.cacheclient.internal.write.EntryEncoder.Content;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls the loader for what has been claimed, shares the result, and writes it back behind its fence. */
@SuppressWarnings("FutureReturnValueIgnored") // A lease is released without waiting, unless a loader failed.
public final class LoadStep {
    private static final int MAX_CAUSES = 20;

    private final Redis redis;
    private final EntryEncoder contents;
    private final LeasedLoads flights;
    private final OutageLoads outage;
    private final LoadObserver observer;

    public LoadStep(
            Redis redis, EntryEncoder contents, LeasedLoads flights, OutageLoads outage, LoadObserver observer) {
        this.redis = redis;
        this.contents = contents;
        this.flights = flights;
        this.outage = outage;
        this.observer = observer;
    }

    /** Answers the wants with one loader call or, if there is no permit, sends them to queue for one. */
    <ID, V> void load(Read<ID, V> query, List<KeyRead<ID, V>> wants) {
        if (wants.isEmpty()) {
            return;
        }
        if (!query.tryPermit()) {
            // A lease held while queueing could be what every running loader is waiting for.
            giveUp(wants);
            wants.forEach(want -> want.step = Step.QUEUE);
            return;
        }
        try {
            List<ID> ids = new ArrayList<>(wants.size());
            wants.forEach(want -> ids.add(want.id));
            Loader<ID, V> loader = Objects.requireNonNull(query.loader);
            store(query, wants, Objects.requireNonNull(run(query, () -> loader.load(ids))));
        } catch (Throwable failure) {
            fail(wants, failure);
            throw failure;
        }
    }

    /** Runs a loader, counted and observed, and then frees the query's permit. */
    @SuppressWarnings("unchecked") // The observer returns what it was given.
    <T> @Nullable T run(Read<?, ?> query, Supplier<@Nullable T> loader) {
        Region state = query.region.state;
        long start = System.nanoTime();
        try {
            return (T) state.cap.run(() -> observer.observe(state.name(), loader::get));
        } catch (Throwable failure) {
            state.add(Count.LOAD_FAILURES, 1);
            throw failure;
        } finally {
            query.releasePermit();
            state.add(Count.LOADS, 1);
            state.add(Count.LOAD_NANOS, System.nanoTime() - start);
        }
    }

    /** Answers each want with its value, once Redis has taken or refused that. */
    <ID, V> void store(Read<ID, V> query, List<KeyRead<ID, V>> wants, List<@Nullable V> values) {
        List<Content> encoded = new ArrayList<>(wants.size());
        values.forEach(value -> encoded.add(contents.of(query, value)));

        List<KeyRead<ID, V>> writing = new ArrayList<>(wants.size());
        List<Request> writes = new ArrayList<>(wants.size());
        for (int i = 0; i < wants.size(); i++) {
            KeyRead<ID, V> want = wants.get(i);
            if (want.fence != null) {
                Request write = encoded.get(i).storeIf(want.key, want.guard, want.fence);
                if (query.transaction == null) {
                    writing.add(want);
                    writes.add(write);
                } else {
                    query.transaction.storeAfterCommit(want.key, write, encoded.get(i).bytes.length);
                }
            } else if (values.get(i) == null && want.seen != null && Tokens.isMarker(want.seen)) {
                // A transaction's marker for an unknown id must not outstay the absence that it stands in for.
                redis.send(Request.of(Script.EXPIRE_IF, want.guard, want.seen, encoded.get(i).ttlMillis));
            }
        }
        long since = System.nanoTime();
        List<PendingReply> replies = redis.sendAll(writes);
        for (int i = 0; i < wants.size(); i++) {
            share(wants.get(i), encoded.get(i));
        }
        for (int i = 0; i < writing.size() && query.awaitsWrites; i++) {
            confirm(query.region, writing.get(i), replies.get(i), since);
        }
        for (int i = 0; i < wants.size(); i++) {
            wants.get(i).loaded = true;
            wants.get(i).answer(values.get(i));
        }
    }

    private void share(KeyRead<?, ?> want, Content content) {
        SharedLoad flight = want.flight;
        if (flight != null && flight.token == null) {
            outage.settle(want.key, flight, content.bytes, content.freshMillis);
        } else if (flight != null) {
            flight.result.complete(content.bytes);
        }
    }

    /** The flight ends only now: before, a reader would take its lease for an orphan, and load again. */
    private void confirm(Keyspace region, KeyRead<?, ?> want, PendingReply reply, long since) {
        SharedLoad flight = want.flight;
        try {
            want.stored = Replies.isYes(redis.await(reply));
            if (!want.stored) {
                region.count(Count.FENCED_WRITES);
            }
            if (flight != null) {
                flights.end(flight);
            }
        } catch (RedisFailure e) {
            if (flight != null) {
                flights.release(flight);
            }
        }
    }

    /** Those who joined get the failure, unless it was an interrupt, which was meant for the loading caller alone. */
    private void fail(List<? extends KeyRead<?, ?>> wants, Throwable failure) {
        boolean interrupted = Thread.currentThread().isInterrupted()
                || Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                        .limit(MAX_CAUSES)
                        .anyMatch(cause ->
                                cause instanceof InterruptedException || cause instanceof ClosedByInterruptException);
        long since = System.nanoTime();
        List<CompletableFuture<?>> freed = new ArrayList<>();
        for (KeyRead<?, ?> want : wants) {
            if (want.flight != null && !interrupted) {
                want.flight.result.completeExceptionally(new WaitStep.LoadFailure(failure));
            }
            freed.add(giveUp(want));
        }
        try {
            for (int i = 0; i < wants.size(); i++) {
                redis.await(freed.get(i));
            }
        } catch (RedisFailure e) {
            // The lease is freed when Redis answers, or by its TTL.
        }
    }

    /** Frees the wants' claims, so that others load. */
    void giveUp(List<? extends KeyRead<?, ?>> wants) {
        wants.forEach(this::giveUp);
    }

    private CompletableFuture<?> giveUp(KeyRead<?, ?> want) {
        SharedLoad flight = want.flight;
        want.flight = null;
        if (flight != null && flight.token != null) {
            return flights.release(flight);
        }
        if (flight != null) {
            outage.end(want.key, flight);
        }
        return CompletableFuture.completedFuture(false);
    }
}
