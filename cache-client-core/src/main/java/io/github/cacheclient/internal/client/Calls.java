package io.github.cacheclient.internal.client;

import io.github.cacheclient.internal.read.AsyncDriver;
import io.github.cacheclient.internal.read.BlockingDriver;
import io.github.cacheclient.internal.read.CallScope;
import io.github.cacheclient.internal.read.Loader;
import io.github.cacheclient.internal.read.LocalHits;
import io.github.cacheclient.internal.read.Purpose;
import io.github.cacheclient.internal.read.Read;
import io.github.cacheclient.internal.read.ReadPath;
import io.github.cacheclient.internal.read.RunningLoad;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Policy;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the blocking, asynchronous and reactive views of a region have in common: how a call becomes a read or a write.
 *
 * @param ifNotCached what a {@link Purpose#PEEK} yields on a miss
 * @param pinnedScope the key scope of every call; null if each takes its own thread's
 */
record Calls<ID, V>(
        ClientAssembly client,
        Policy<V> policy,
        Purpose purpose,
        @Nullable V ifNotCached,
        @Nullable String pinnedScope) {
    Calls(ClientAssembly client, Policy<V> policy) {
        this(client, policy, Purpose.GET, null, null);
    }

    Calls<ID, V> peeking(@Nullable V miss) {
        return new Calls<>(client, policy, Purpose.PEEK, miss, pinnedScope);
    }

    Calls<ID, V> unshared() {
        return new Calls<>(client, policy, Purpose.UNSHARED, null, pinnedScope);
    }

    Calls<ID, V> with(Policy<V> other) {
        return new Calls<>(client, other, purpose, ifNotCached, pinnedScope);
    }

    Calls<ID, V> pinned() {
        return new Calls<>(client, policy, purpose, ifNotCached, keyScope());
    }

    String keyScope() {
        return pinnedScope != null ? pinnedScope : policy.keyspace().scope();
    }

    /** Returns the scope of a call that is being made on this thread. */
    CallScope scope(CallScope.Caller caller) {
        return new CallScope(keyScope(), client.transactions.current(), RunningLoad.current(), caller);
    }

    @Nullable
    V get(ID id, Function<ID, @Nullable V> loader) {
        ReadPath reads = client.reads();
        String keyScope = keyScope();
        TransactionBuffer transaction = client.transactions.current();
        List<Tag> tags = policy.tagsOf(keyScope, id);
        Supplier<@Nullable V> copies = LocalHits.find(policy, keyScope, id, tags, transaction);
        if (copies != null) {
            return copies.get();
        }
        CallScope scope = new CallScope(keyScope, transaction, RunningLoad.current(), CallScope.Caller.BLOCKING);
        Loader<ID, V> blocking = Loader.ofOne(Loader.Kind.BLOCKING, loader);
        return BlockingDriver.run(reads.beginInRedis(policy, purpose, scope, blocking, id, tags))
                .value(ifNotCached);
    }

    CompletableFuture<@Nullable V> getAsync(CallScope scope, ID id, Loader<ID, V> loader) {
        ReadPath reads = client.reads();
        List<Tag> tags = policy.tagsOf(scope.keyScope(), id);
        Supplier<@Nullable V> copies = LocalHits.find(policy, scope.keyScope(), id, tags, scope.transaction());
        return copies != null
                ? CompletableFuture.completedFuture(copies.get())
                : start(reads.beginInRedis(policy, purpose, scope, loader, id, tags), read -> read.value(ifNotCached));
    }

    Read<ID, V> readOf(CallScope scope, Collection<ID> ids, Loader<ID, V> loader) {
        return client.reads().begin(policy, purpose, scope, loader, new LinkedHashSet<>(Arguments.present("ids", ids)));
    }

    <T extends @Nullable Object> CompletableFuture<T> start(Read<ID, V> read, Function<Read<ID, V>, T> answer) {
        return AsyncDriver.start(read, answer, client.threads, client.config.taskDecorator());
    }

    CompletableFuture<?> put(ID id, @Nullable V value, @Nullable TransactionBuffer transaction) {
        return client.writes().put(policy, keyScope(), id, value, transaction);
    }

    CompletableFuture<?> evict(Collection<ID> ids, @Nullable TransactionBuffer transaction) {
        return client.writes().evict(policy.keyspace(), keyScope(), Arguments.present("ids", ids), transaction);
    }

    CompletableFuture<Long> clear(@Nullable TransactionBuffer transaction, Executor scans) {
        return client.writes().clear(policy.keyspace(), keyScope(), transaction, scans);
    }

    /** Cancelling the future leaves a clear that has not started yet to run all the same. */
    CompletableFuture<Long> clearAsync(@Nullable TransactionBuffer transaction) {
        CompletableFuture<Long> cleared = clear(transaction, client.threads::resume);
        client.redis.flush();
        return cleared.copy();
    }

    /** Sends a write, and returns a future for its caller. That completes off the I/O thread, and cannot stop the write. */
    CompletableFuture<@Nullable Void> sent(CompletableFuture<?> write) {
        client.redis.flush();
        return write.isDone()
                ? write.thenApply(done -> null)
                : write.whenCompleteAsync((done, failure) -> {}, client.threads::resume)
                        .thenApply(done -> null);
    }
}
