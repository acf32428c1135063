package io.github.cacheclient.internal.client;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.RegionStats;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.read.BlockingDriver;
import io.github.cacheclient.internal.read.CallScope;
import io.github.cacheclient.internal.read.Loader;
import io.github.cacheclient.internal.read.Purpose;
import io.github.cacheclient.internal.read.WarmUp;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.IdText;
import io.github.cacheclient.internal.region.Keyspace;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The blocking view of a region.
 *
 * @param <ID> the id
 * @param <V> the cached value
 */
class DefaultCacheRegion<ID, V> implements CacheRegion<ID, V> {
    final Calls<ID, V> calls;

    private final ClientAssembly client;
    private final Keyspace keyspace;

    DefaultCacheRegion(Calls<ID, V> calls) {
        this.calls = calls;
        this.client = calls.client();
        this.keyspace = calls.policy().keyspace();
    }

    @Override
    public @Nullable V get(ID id, Function<ID, @Nullable V> loader) {
        return calls.get(id, Arguments.present("loader", loader));
    }

    @Override
    public Map<ID, V> getAll(Collection<ID> ids, Function<Set<ID>, Map<ID, V>> loader) {
        Loader<ID, V> batch = Loader.ofMany(Loader.Kind.BLOCKING, Arguments.present("loader", loader));
        return BlockingDriver.run(calls.readOf(calls.scope(CallScope.Caller.BLOCKING), ids, batch))
                .values();
    }

    @Override
    public @Nullable V getIfPresent(ID id) {
        return calls.peeking(null).get(id, unused -> null);
    }

    @Override
    public void put(ID id, @Nullable V value) {
        client.redis.await(calls.put(id, value, client.transactions.current()));
    }

    @Override
    public void evict(ID id) {
        evictAll(Collections.singletonList(id));
    }

    @Override
    public void evictAll(Collection<ID> ids) {
        client.redis.await(calls.evict(ids, client.transactions.current()));
    }

    @Override
    public long clear() {
        return Objects.requireNonNull(client.redis.await(calls.clear(client.transactions.current(), Runnable::run)));
    }

    @Override
    public long clearAllScopes() {
        return Objects.requireNonNull(
                client.redis.await(client.writes().clear(keyspace, "", client.transactions.current(), Runnable::run)));
    }

    @Override
    public WarmUpResult warmUp(Iterable<ID> ids, Function<Set<ID>, Map<ID, V>> loader) {
        Loader<ID, V> batch = Loader.ofMany(Loader.Kind.BLOCKING, Arguments.present("loader", loader));
        Arguments.present("ids", ids);
        requireNoTransaction("warmUp", "its rows may be uncommitted or out of date");
        CallScope scope = calls.scope(CallScope.Caller.BLOCKING);
        return new WarmUp(client.keys.of(keyspace.prefix))
                .run(ids, chunk -> client.reads().begin(calls.policy(), Purpose.WARM_UP, scope, batch, chunk));
    }

    @Override
    public boolean rebuildFilter(Supplier<Stream<ID>> allIds) {
        Arguments.present("allIds", allIds);
        client.requireOpen();
        BloomFilter filter = keyspace.region.filter(calls.keyScope());
        if (filter == null) {
            throw new IllegalStateException("The prefix " + client.keys.of(keyspace.prefix)
                    + " has no filter: name it as a region, and set that region's bloom.expected-ids");
        }
        requireNoTransaction("rebuildFilter", "its snapshot may lack the newest ids");
        return client.config.template() != null
                && filter.rebuild(
                        () -> Arguments.present("allIds.get()", allIds.get()).map(IdText::of));
    }

    private static void requireNoTransaction(String method, String why) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(method + " cannot run inside a transaction, because " + why
                    + ": call it outside, and let its callback open one if it needs to");
        }
    }

    @Override
    @SuppressWarnings("unchecked") // The view is given only ids of its own type.
    public CacheRegion<ID, V> withTags(Function<ID, ? extends Collection<String>> tags) {
        Arguments.present("tags", tags);
        client.requireTags();
        return new DefaultCacheRegion<>(calls.with(
                calls.policy().tagging(id -> Arguments.present("the result of withTags", tags.apply((ID) id)))));
    }

    @Override
    public CacheRegion<ID, V> withTtl(Function<V, Duration> ttl) {
        Arguments.present("ttl", ttl);
        return new DefaultCacheRegion<>(calls.with(calls.policy()
                .storing(
                        value -> value == null ? null : Arguments.present("the result of withTtl", ttl.apply(value)),
                        true)));
    }

    @Override
    public AsyncCacheRegion<ID, V> async() {
        return new DefaultAsyncCacheRegion<>(calls);
    }

    @Override
    public ReactiveCacheRegion<ID, V> reactive() {
        return DefaultReactiveCacheRegion.of(calls);
    }

    @Override
    public RegionStats stats() {
        return keyspace.region;
    }
}
