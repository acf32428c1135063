package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.value.Shape;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RBucket;
import org.redisson.api.RLocalCachedMap;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.config.Config;

/** Redisson with its default Kryo 5: a bucket, or an {@code RLocalCachedMap}, filled under a lock for each key. */
final class RedissonSubject implements Subject {
    private final RedissonClient client;
    private final Table table;

    RedissonSubject(Site site, Table table) {
        Config config = new Config();
        if (site.isCluster()) {
            config.useClusterServers().addNodeAddress(site.uri());
        } else {
            config.useSingleServer().setAddress(site.uri());
        }
        this.client = Redisson.create(config);
        this.table = table;
    }

    @Override
    public Cache open(Door door, String prefix, Shape shape) {
        return door.isLocal() ? localMap(prefix) : buckets(prefix);
    }

    private Cache buckets(String prefix) {
        return new Cache() {
            @Override
            public @Nullable Object get(Long id) {
                RBucket<Object> bucket = client.getBucket(prefix + id);
                Object value = bucket.get();
                return value != null ? value : load(prefix, id, bucket::get, row -> bucket.set(row, TTL));
            }

            @Override
            public void evict(Long id) {
                client.getBucket(prefix + id).delete();
            }

            @Override
            public void fill(Long id) {
                client.getBucket(prefix + id).set(table.apply(id), TTL);
            }
        };
    }

    private Cache localMap(String prefix) {
        RLocalCachedMap<Long, Object> map = client.getLocalCachedMap(
                LocalCachedMapOptions.<Long, Object>name(prefix).useObjectAsCacheKey(true));
        return new Cache() {
            @Override
            public @Nullable Object get(Long id) {
                Object value = map.get(id);
                return value != null ? value : load(prefix, id, () -> map.get(id), row -> map.fastPut(id, row));
            }

            @Override
            public void evict(Long id) {
                map.fastRemove(id);
            }

            @Override
            public void fill(Long id) {
                map.fastPut(id, table.apply(id));
            }
        };
    }

    private @Nullable Object load(String prefix, Long id, Supplier<@Nullable Object> read, Consumer<Object> write) {
        RLock lock = client.getLock("lock:" + prefix + id);
        lock.lock();
        try {
            Object value = read.get();
            if (value == null) {
                value = table.apply(id);
                if (value != null) {
                    write.accept(value);
                }
            }
            return value;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
