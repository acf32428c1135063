package io.github.cacheclient.internal.client;

import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.read.ReadPath;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Regions;
import io.github.cacheclient.internal.tx.Transactions;
import io.github.cacheclient.internal.write.EntryEncoder;
import io.github.cacheclient.internal.write.Invalidator;
import io.github.cacheclient.internal.write.Writes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Puts one client's parts together, and stops them. */
final class ClientAssembly {
    final ClientConfig config;
    final Threads threads;
    final Keys keys;
    final Redis redis;
    final Regions regions;
    final Invalidator invalidator;
    final Transactions transactions;

    private final ReadPath reads;
    private final Writes writes;
    private final @Nullable RebuildExecutor ownExecutor;
    private final AtomicBoolean closed = new AtomicBoolean();

    ClientAssembly(ClientConfig config) {
        StringRedisTemplate template = config.template();
        boolean enabled = template != null;
        RedisSerializer<String> serializer = keySerializer(template);
        this.config = config;
        this.keys = new Keys(
                config.namespace().isEmpty() ? serializer : new NamespacedKeys(config.namespace(), serializer));
        Map<String, LocalTier> tiers = new HashMap<>();
        for (Regions.Named region : config.regions()) {
            long maxBytes = region.settings().localMaxBytes();
            if (enabled && maxBytes > 0) {
                tiers.put(
                        region.keyPrefix(),
                        new LocalTier(keys.prefix(region.keyPrefix()), new Keys(serializer).arePlain(), maxBytes));
            }
        }
        LocalTiers localTiers = new LocalTiers(List.copyOf(tiers.values()));
        this.threads = new Threads(enabled);
        try {
            this.redis = new Redis(
                    template == null ? null : template.getRequiredConnectionFactory(),
                    config.useTemplate(),
                    keys,
                    threads,
                    config.redisTimeout(),
                    tiers.isEmpty() ? null : localTiers);
        } catch (RuntimeException refused) {
            threads.close();
            throw refused;
        }
        RebuildExecutor executor =
                config.rebuildExecutor() != null ? config.rebuildExecutor() : RebuildExecutor.bounded();
        Tokens tokens = new Tokens();
        EntryEncoder entries = new EntryEncoder(redis, keys, config.interop(), config.ttlJitter());
        LeasedLoads leased = new LeasedLoads(redis, threads, tokens, config.lockHelper(), config.lease());
        OutageLoads outage = new OutageLoads(config.outageTtl(), threads);
        this.ownExecutor = config.rebuildExecutor() != null ? null : executor;
        this.regions = new Regions(config.regions(), config.defaults(), tiers, config.keyScope(), redis, keys, threads);
        this.invalidator = new Invalidator(redis, localTiers, outage);
        this.transactions = new Transactions(invalidator);
        this.writes = new Writes(redis, keys, regions, entries, tokens, invalidator, enabled);
        this.reads = new ReadPath(
                new ReadPath.Parts(
                        redis,
                        keys,
                        threads,
                        tokens,
                        entries,
                        leased,
                        outage,
                        transactions,
                        executor,
                        config.taskDecorator(),
                        config.loadObserver()),
                enabled);
    }

    @SuppressWarnings("unchecked") // A StringRedisTemplate's keys are strings.
    private static RedisSerializer<String> keySerializer(@Nullable StringRedisTemplate template) {
        return template == null
                ? RedisSerializer.string()
                : (RedisSerializer<String>)
                        Arguments.present("the template's key serializer", template.getKeySerializer());
    }

    ReadPath reads() {
        requireOpen();
        return reads;
    }

    Writes writes() {
        requireOpen();
        return writes;
    }

    void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("This CacheClient has been closed");
        }
    }

    void close() {
        if (closed.compareAndSet(false, true)) {
            if (ownExecutor != null) {
                ownExecutor.close();
            }
            redis.close();
        }
    }

    /** Puts the namespace before every key, the client's own included. */
    private record NamespacedKeys(String namespace, RedisSerializer<String> serializer)
            implements RedisSerializer<String> {
        @Override
        public byte @Nullable [] serialize(@Nullable String key) {
            return serializer.serialize(namespace + key);
        }

        @Override
        public @Nullable String deserialize(byte @Nullable [] key) {
            String text = serializer.deserialize(key);
            return text == null ? null : text.substring(namespace.length());
        }
    }
}
