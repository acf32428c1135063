package io.github.cacheclient.internal.client;

import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.read.ClaimStep;
import io.github.cacheclient.internal.read.FetchStep;
import io.github.cacheclient.internal.read.LoadStep;
import io.github.cacheclient.internal.read.ReadPath;
import io.github.cacheclient.internal.read.Rebuilds;
import io.github.cacheclient.internal.read.WaitStep;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Regions;
import io.github.cacheclient.internal.tx.Transactions;
import io.github.cacheclient.internal.write.Changes;
import io.github.cacheclient.internal.write.EntryEncoder;
import io.github.cacheclient.internal.write.Writes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Puts one client's parts together, and stops them. */
final class ClientAssembly {
    final Keys keys;
    final Redis redis;
    final Regions regions;
    final LoadStep loads;

    private final ReadPath reads;
    private final Writes writes;
    private final @Nullable RebuildExecutor ownExecutor;
    private final AtomicBoolean closed = new AtomicBoolean();

    @SuppressWarnings("unchecked") // A StringRedisTemplate's keys are strings.
    ClientAssembly(ClientConfig config) {
        keys = new Keys((RedisSerializer<String>) Arguments.present(
                "the template's key serializer", config.template().getKeySerializer()));
        Map<String, LocalTier> tiers = new HashMap<>();
        for (ClientConfig.NamedRegion region : config.regions()) {
            long maxBytes = region.settings().localMaxBytes();
            if (maxBytes > 0) {
                tiers.put(
                        region.keyPrefix(), new LocalTier(keys.prefix(region.keyPrefix()), keys.arePlain(), maxBytes));
            }
        }
        LocalTiers localTiers = new LocalTiers(List.copyOf(tiers.values()));
        redis = new Redis(
                config.template().getRequiredConnectionFactory(),
                config.useTemplate(),
                keys,
                new Threads(),
                config.redisTimeout(),
                tiers.isEmpty() ? null : localTiers);
        regions = new Regions(config, redis, keys, tiers);

        RebuildExecutor executor =
                config.rebuildExecutor() != null ? config.rebuildExecutor() : RebuildExecutor.bounded();
        ownExecutor = config.rebuildExecutor() != null ? null : executor;
        Tokens tokens = new Tokens();
        EntryEncoder contents = new EntryEncoder(config, keys);
        LeasedLoads flights = new LeasedLoads(config, redis, tokens);
        OutageLoads outage = new OutageLoads(config.outageTtl(), redis.threads);
        Changes changes = new Changes(redis, localTiers, outage);
        Transactions transactions = new Transactions(changes);
        loads = new LoadStep(redis, contents, flights, outage, config.loadObserver());
        Rebuilds rebuilds = new Rebuilds(redis, keys, flights, loads, executor, config.taskDecorator());
        reads = new ReadPath(
                new FetchStep(redis, contents, rebuilds),
                new ClaimStep(redis, contents, tokens, flights, outage),
                loads,
                new WaitStep(redis),
                transactions);
        writes = new Writes(redis, keys, regions, contents, tokens, changes, transactions);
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
}
