package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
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

    /** An asynchronous lock is owned by a number that stands in for a thread's id. */
    private final AtomicLong lockOwners = new AtomicLong();

    RedissonSubject(Deployment deployment, Table table) {
        Config config = new Config();
        if (deployment.isCluster()) {
            config.useClusterServers().addNodeAddress(deployment.uri());
        } else {
            // A connection carries one command at a time, so the default of 64 would keep 256 reads queueing.
            config.useSingleServer().setAddress(deployment.uri()).setConnectionPoolSize(256);
        }
        this.client = Redisson.create(config);
        this.table = table;
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        return api.isLocal() ? localMap(prefix) : buckets(prefix);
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
            public CompletionStage<?> getAsync(Long id) {
                RBucket<Object> bucket = client.getBucket(prefix + id);
                return orElse(bucket.getAsync(), () -> loadAsync(bucket, id));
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

    private CompletionStage<Object> loadAsync(RBucket<Object> bucket, Long id) {
        RLock lock = client.getLock("lock:" + bucket.getName());
        long owner = lockOwners.decrementAndGet();
        Supplier<CompletionStage<Object>> load = () -> {
            Object row = Objects.requireNonNull(table.apply(id));
            return bucket.setAsync(row, TTL).thenApply(stored -> row);
        };
        return lock.lockAsync(owner)
                .thenCompose(locked -> orElse(bucket.getAsync(), load))
                .thenCompose(row -> lock.unlockAsync(owner).thenApply(unlocked -> row));
    }

    private static CompletionStage<Object> orElse(
            CompletionStage<Object> read, Supplier<CompletionStage<Object>> load) {
        return read.thenCompose(value -> value != null ? CompletableFuture.completedFuture(value) : load.get());
    }

    @Override
    public ShopCaches openShops(Api api, ShopRepository repository) {
        return new RedissonShops(client, api, repository);
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
