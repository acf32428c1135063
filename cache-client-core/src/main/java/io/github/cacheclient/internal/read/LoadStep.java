package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheClientBuilder.LoadObserver;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Backoff;
import io.github.cacheclient.internal.region.Region;
import io.github.cacheclient.internal.write.Entry;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the loader once for all that has been claimed, under the cap, and encodes what it yields. */
@SuppressWarnings("FutureReturnValueIgnored") // A lease that is given up is freed without waiting.
final class LoadStep {
    private static final Logger log = LoggerFactory.getLogger(LoadStep.class);
    private static final int MAX_CAUSES = 20;

    private final Time time;
    private final EntryEncoder entries;
    private final LoadObserver observer;
    private final Backoff otherKeyLog;

    LoadStep(Time time, EntryEncoder entries, LoadObserver observer) {
        this.time = time;
        this.entries = entries;
        this.observer = observer;
        this.otherKeyLog = new Backoff(time, 0, 0, 0);
    }

    <ID, V> Round start(Read<ID, V> read, List<KeyRead<ID>> keys) {
        Round round = new Round(keys.size());
        if (read.permit.tryAcquire(keys.get(0).key)) {
            new LoaderCall<>(read, keys).start(round);
            return round;
        }
        for (KeyRead<ID> key : keys) {
            // A lease held while queueing could be what every running loader is waiting for.
            KeyState.Load claimed = giveUp(read, key);
            round.then(new KeyState.Queue(claimed.miss()));
        }
        return round;
    }

    private static KeyState.Load giveUp(Read<?, ?> read, KeyRead<?> key) {
        KeyState.Load claimed = (KeyState.Load) key.state;
        if (claimed.shared() != null) {
            read.path.release(claimed.shared());
        }
        return claimed;
    }

    /** One call of the loader. */
    private final class LoaderCall<ID, V> {
        private final Read<ID, V> read;
        private final List<KeyRead<ID>> keys;
        private final List<ID> ids;
        private final RunningLoad running;
        private final long startedAt = time.nanos();
        private boolean forTheseKeys;
        private @Nullable List<KeyState> next;

        LoaderCall(Read<ID, V> read, List<KeyRead<ID>> keys) {
            this.read = read;
            this.keys = keys;
            this.ids = new ArrayList<>(keys.size());
            this.running = new RunningLoad(
                    read.lifetime, read.keyspace.region.cap, read.scope.enclosing(), read.purpose == Purpose.REFRESH);
            keys.forEach(key -> ids.add(key.id));
        }

        void start(Round round) {
            Supplier<@Nullable Object> result = call(round);
            for (int i = 0; i < keys.size(); i++) {
                int index = i;
                round.then(() -> states(result).get(index));
            }
        }

        /** Calls the loader, and returns what gives its result once the round is over. */
        private Supplier<@Nullable Object> call(Round round) {
            forTheseKeys = idsStillMakeTheirKeys();
            if (!forTheseKeys && read.purpose == Purpose.REFRESH) {
                return () -> null;
            }
            Object returned;
            try {
                returned = invoke();
            } catch (Throwable failure) {
                finished(failure);
                throw shared(failure);
            }
            forTheseKeys &= idsStillMakeTheirKeys();
            if (read.loader.kind() != Loader.Kind.BLOCKING) {
                return await((CompletionStage<?>) Objects.requireNonNull(returned), round);
            }
            finished(null);
            read.permit.release();
            return () -> returned;
        }

        private @Nullable Object invoke() {
            Supplier<@Nullable Object> loader = () -> {
                Object returned = read.loader.call().apply(ids);
                return read.loader.kind() == Loader.Kind.BLOCKING
                        ? returned
                        : Arguments.present("the loader's result", returned);
            };
            Supplier<@Nullable Object> observed =
                    () -> running.run(() -> observer.observe(read.keyspace.region.name(), loader));
            // A loader that returns a stage may well block before it does, and other asynchronous reads need a thread.
            return read.scope.caller() == CallScope.Caller.BLOCKING ? observed.get() : Threads.mayBlock(observed);
        }

        private Supplier<@Nullable Object> await(CompletionStage<?> stage, Round round) {
            CompletableFuture<@Nullable Object> loaded = new CompletableFuture<>();
            read.permit.holdUntil(loaded);
            CompletableFuture<?> over = time.within(read.timeoutNanos(), loaded);
            stage.whenComplete((value, failure) -> {
                finished(failure);
                if (failure == null) {
                    loaded.complete(value);
                } else {
                    loaded.completeExceptionally(new CompletionException(Futures.cause(failure)));
                }
            });
            round.awaitLong(over, () -> {
                over.complete(null);
                if (read.loader.kind() == Loader.Kind.SUBSCRIPTION) {
                    stage.toCompletableFuture().cancel(false);
                }
            });
            return () -> {
                if (!loaded.isDone()) {
                    throw read.timedOut("the loader of " + keys.get(0).key);
                }
                return PendingReply.resultOf(loaded);
            };
        }

        private void finished(@Nullable Throwable failure) {
            running.finish();
            Region region = read.keyspace.region;
            region.increment(Count.LOADS);
            region.add(Count.LOAD_NANOS, time.nanos() - startedAt);
            region.add(Count.LOAD_FAILURES, failure == null ? 0 : 1);
        }

        /**
         * Off its caller's thread, a loader may see another tenant, or a mutable id that the caller has reused since. Its
         * row would then be another key's.
         */
        private boolean idsStillMakeTheirKeys() {
            if (read.scope.caller() == CallScope.Caller.BLOCKING && read.purpose != Purpose.REFRESH) {
                return true;
            }
            try {
                String scope = read.keyspace.scope();
                return keys.stream()
                        .allMatch(key -> read.keyspace.key(scope, key.id).equals(key.key));
            } catch (RuntimeException noTenantHere) {
                return false;
            }
        }

        private List<KeyState> states(Supplier<@Nullable Object> result) {
            if (next == null) {
                try {
                    next = forTheseKeys ? encode(read.loader.match().apply(ids, result.get())) : discard(result);
                } catch (Throwable failure) {
                    throw shared(failure);
                }
            }
            return next;
        }

        private List<KeyState> encode(List<@Nullable V> values) {
            List<KeyState> states = new ArrayList<>(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                KeyState.Load claimed = (KeyState.Load) keys.get(i).state;
                V value = values.get(i);
                long lifetime = read.policy.lifetimeOf(value);
                if (lifetime == 0 && read.purpose == Purpose.REFRESH && claimed.fence() != null) {
                    // The old value has no successor, and must not be served until it is too stale.
                    read.path.redis.send(claimed.fence().removal());
                }
                if (lifetime == 0 && claimed.shared() == null) {
                    states.add(new KeyState.Done(value, KeyState.Outcome.NOT_STORED));
                } else {
                    // A value is encoded even if it cannot be stored now, so that one which never could is refused at
                    // once.
                    Entry entry = entries.encode(
                            read.policy,
                            keys.get(i).key,
                            value,
                            lifetime,
                            claimed.miss().stamp());
                    states.add(
                            new KeyState.Store(value, entry, lifetime == 0 ? null : claimed.fence(), claimed.shared()));
                }
            }
            return states;
        }

        /** Stores and shares nothing. A refresh removes the old value too, so that the next caller loads for itself. */
        private List<KeyState> discard(Supplier<@Nullable Object> result) {
            boolean refresh = read.purpose == Purpose.REFRESH;
            List<@Nullable V> values = refresh
                    ? Collections.nCopies(keys.size(), null)
                    : read.loader.match().apply(ids, result.get());
            List<KeyState> states = new ArrayList<>(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                Fence fence = giveUp(read, keys.get(i)).fence();
                if (refresh && fence != null) {
                    read.path.redis.send(fence.removal());
                }
                states.add(new KeyState.Done(values.get(i), KeyState.Outcome.NOT_STORED));
            }
            if (otherKeyLog.claim(60_000)) {
                log.warn(
                        "What was loaded for {} is not cached, because on the loader's thread its id made another key. Either"
                                + " the id was changed, or the tenant was not carried there: declare a TaskDecorator that does."
                                + " This is logged once a minute at most.",
                        keys.get(0).key);
            }
            return states;
        }

        /** Hands a failure to those who joined, unless it was meant for this caller alone, and then throws it. */
        private RuntimeException shared(Throwable failure) {
            boolean personal = Thread.currentThread().isInterrupted()
                    || Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                            .limit(MAX_CAUSES)
                            .anyMatch(cause -> cause instanceof InterruptedException
                                    || cause instanceof ClosedByInterruptException
                                    || cause instanceof CancellationException
                                    || cause instanceof StackOverflowError);
            if (!personal && forTheseKeys) {
                SharedLoad.Result failed = SharedLoad.Result.failed(
                        failure, keys.stream().map(key -> key.key).collect(Collectors.toSet()));
                for (KeyRead<ID> key : keys) {
                    if (key.state instanceof KeyState.Load claimed && claimed.shared() != null) {
                        claimed.shared().result.complete(failed);
                    }
                }
            }
            throw Futures.rethrow(failure);
        }
    }
}
