package io.github.cacheclient.internal.client;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.read.KeyRead;
import io.github.cacheclient.internal.read.Loader;
import io.github.cacheclient.internal.read.Lookup;
import io.github.cacheclient.internal.read.Read;
import io.github.cacheclient.internal.read.WarmUp;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Keyspace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The door that a region and a type give onto the read path.
 *
 * @param <ID> the id
 * @param <V> the cached value
 */
public class DefaultCacheRegion<ID, V> implements CacheRegion<ID, V> {
    private static final int CHUNK = 1_000;

    private final ClientAssembly engine;
    private final Keyspace region;
    private final StoredFormat<V> type;

    DefaultCacheRegion(ClientAssembly engine, Keyspace region, StoredFormat<V> type) {
        this.engine = engine;
        this.region = region;
        this.type = type;
    }

    DefaultCacheRegion(DefaultCacheRegion<ID, V> base) {
        this(base.engine, base.region, base.type);
    }

    public @Nullable V getIfPresent(ID id) {
        return lookup(id).value();
    }

    public void evictAll(Collection<ID> ids) {
        ids.forEach(this::evict);
    }

    public AsyncCacheRegion<ID, V> async() {
        throw new UnsupportedOperationException();
    }

    public ReactiveCacheRegion<ID, V> reactive() {
        throw new UnsupportedOperationException();
    }

    public RegionStats stats() {
        return region.state;
    }

    public RegionSettings settings() {
        return region.settings;
    }

    private <K> Read<K, V> query(@Nullable Loader<K, V> loader) {
        return new Read<>(region, type, region.settings.strategy(), region.ttlMillis, loader);
    }

    @Override
    public @Nullable V get(ID id, Function<ID, @Nullable V> loader) {
        return engine.reads().readOne(query(Loader.ofOne(Arguments.present("loader", loader))), id);
    }

    /** Reads without a loader, and so without waiting. */
    public Lookup<V> lookup(ID id) {
        Read<Object, V> query = query(null);
        KeyRead<Object, V> want = new KeyRead<>(id, region.key(id));
        engine.reads().read(query, List.of(want));
        return new Lookup<>(query, want, engine.loads);
    }

    @Override
    public Map<ID, V> getAll(Collection<ID> ids, Function<Set<ID>, Map<ID, V>> loader) {
        Loader<ID, V> batch = Loader.ofMany(Arguments.present("loader", loader));
        List<KeyRead<ID, V>> wants = wants(new LinkedHashSet<>(Arguments.present("ids", ids)));
        for (int from = 0; from < wants.size(); from += CHUNK) {
            engine.reads().read(query(batch), wants.subList(from, Math.min(wants.size(), from + CHUNK)));
        }
        Map<ID, V> found = new LinkedHashMap<>(2 * wants.size());
        for (KeyRead<ID, V> want : wants) {
            if (want.value != null) {
                found.put(want.id, want.value);
            }
        }
        return found;
    }

    private List<KeyRead<ID, V>> wants(Set<ID> ids) {
        List<KeyRead<ID, V>> wants = new ArrayList<>(ids.size());
        ids.forEach(id -> wants.add(new KeyRead<>(id, region.key(id))));
        return wants;
    }

    @Override
    public void put(ID id, @Nullable V value) {
        engine.writes().put(query(null), region.key(id), value);
    }

    @Override
    public void evict(ID id) {
        engine.writes().evict(region, region.key(id));
    }

    @Override
    public long clear() {
        return engine.writes().clear(region);
    }

    @Override
    public WarmUpResult warmUp(Iterable<ID> ids, Function<Set<ID>, Map<ID, V>> loader) {
        Loader<ID, V> batch = Loader.ofMany(Arguments.present("loader", loader));
        Arguments.present("ids", ids);
        requireNoTransaction("warmUp", "its rows may be uncommitted or out of date");
        WarmUp progress = new WarmUp(engine.keys.of(region.prefix));
        for (Iterator<ID> next = ids.iterator(); next.hasNext(); ) {
            Set<ID> chunk = new LinkedHashSet<>();
            while (chunk.size() < CHUNK && next.hasNext()) {
                chunk.add(next.next());
            }
            List<KeyRead<ID, V>> wants = wants(chunk);
            Read<ID, V> query = query(batch);
            query.warmUp = true;
            engine.reads().read(query, wants);
            progress.add(wants);
        }
        return progress.finish();
    }

    @Override
    public boolean rebuildFilter(Supplier<Stream<ID>> allIds) {
        Arguments.present("allIds", allIds);
        engine.requireOpen();
        BloomFilter filter = region.state.filter;
        if (filter == null) {
            throw new IllegalStateException("The prefix " + engine.keys.of(region.prefix)
                    + " has no filter: name it as a region, and set that region's bloom.expected-ids");
        }
        requireNoTransaction("rebuildFilter", "its snapshot may lack the newest ids");
        return filter.rebuild(
                () -> Arguments.present("allIds.get()", allIds.get()).map(Arguments::idText));
    }

    private static void requireNoTransaction(String method, String why) {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new IllegalStateException(method + " cannot run inside a transaction, because " + why
                    + ": call it outside, and let its callback open one if it needs to");
        }
    }
}
