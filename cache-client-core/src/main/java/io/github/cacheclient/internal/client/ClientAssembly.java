package io.github.cacheclient.internal.client;

import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.fleet.Fleet;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.fleet.LocalCopies;
import io.github.cacheclient.internal.fleet.UsedPrefixes;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.read.ReadPath;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.KeySamples;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Regions;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.tx.Commits;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import io.github.cacheclient.internal.tx.Transactions;
import io.github.cacheclient.internal.write.EntryEncoder;
import io.github.cacheclient.internal.write.InvalidationFactory;
import io.github.cacheclient.internal.write.Invalidator;
import io.github.cacheclient.internal.write.WriteIntents;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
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
    final EntryEncoder entries;
    final TagVersions tagVersions;
    final Fleet fleet;
    final Commits commits;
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
        Map<String, LocalTier> tiers = enabled ? localTiers(config, keys, new Keys(serializer).arePlain()) : Map.of();
        LocalTiers localTiers =
                new LocalTiers(tiers.values().stream().distinct().toList(), keys);
        UsedPrefixes used = new UsedPrefixes();
        config.regions().forEach(region -> used.add(region.keyPrefix()));
        // An instance can evict a tag without ever having used the prefixes of its entries.
        used.add(Tag.keyPrefix(keys).text());
        this.threads = new Threads(enabled);
        OutageLoads outage = new OutageLoads(config.outageTtl(), threads);
        Generations generations = new Generations(() -> {
            localTiers.invalidateAll();
            outage.evictAll();
        });
        this.fleet = new Fleet(keys, generations, used);
        try {
            this.redis = new Redis(
                    template == null ? null : template.getRequiredConnectionFactory(),
                    config.useTemplate(),
                    keys,
                    threads,
                    config.redisTimeout(),
                    tiers.isEmpty() ? null : localTiers,
                    fleet);
        } catch (RuntimeException refused) {
            threads.close();
            throw refused;
        }
        RebuildExecutor executor =
                config.rebuildExecutor() != null ? config.rebuildExecutor() : RebuildExecutor.bounded();
        Tokens tokens = new Tokens();
        this.tagVersions = new TagVersions(redis, generations);
        this.entries = new EntryEncoder(redis, keys, config.interop(), config.ttlJitter());
        LeasedLoads leased = new LeasedLoads(redis, threads, tokens, config.lockHelper(), config.lease());
        this.ownExecutor = config.rebuildExecutor() != null ? null : executor;
        this.regions = new Regions(
                config.regions(),
                config.defaults(),
                tiers,
                new Regions.Parts(
                        redis, keys, threads, config.keyScope(), generations, used, localTiers, new KeySamples()));
        Invalidator invalidator = new Invalidator(redis, keys, localTiers, outage, new LocalCopies(redis, threads));
        this.commits = new Commits(
                redis, threads, invalidator, new WriteIntents(redis, threads, tokens, invalidator, config.lease()));
        this.transactions = new Transactions(commits);
        ReadPath.Parts parts = new ReadPath.Parts(
                redis,
                keys,
                threads,
                tokens,
                entries,
                leased,
                outage,
                generations,
                tagVersions,
                localTiers,
                transactions,
                executor,
                config.taskDecorator(),
                config.loadObserver());
        this.writes = new Writes(parts, new InvalidationFactory(keys, regions, entries), invalidator, enabled);
        this.reads = new ReadPath(parts, enabled);
    }

    /** Returns the tier of each region that has one, by the region's name. */
    private static Map<String, LocalTier> localTiers(ClientConfig config, Keys keys, boolean plainKeys) {
        Map<String, LocalTier> tiers = new HashMap<>();
        if (config.defaults().localMaxBytes() > 0) {
            LocalTier shared =
                    new LocalTier(keys.prefix(""), false, config.defaults().localMaxBytes());
            tiers.put(RegionReport.UNNAMED, shared);
            config.regionsInSharedTier().forEach(name -> tiers.put(name, shared));
        }
        for (Regions.Named region : config.regions()) {
            long maxBytes = region.settings().localMaxBytes();
            if (maxBytes > 0) {
                tiers.computeIfAbsent(
                        region.name(), name -> new LocalTier(keys.prefix(region.keyPrefix()), plainKeys, maxBytes));
            }
        }
        return tiers;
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

    CompletableFuture<?> evictTag(String tag, @Nullable TransactionBuffer transaction) {
        return evictTag(tag, Keyspace.scopeOf(config.keyScope()), transaction);
    }

    /** A tenant's eviction also reaches the regions that are not scoped. */
    CompletableFuture<?> evictTag(String tag, String scope, @Nullable TransactionBuffer transaction) {
        requireTags();
        return writes().evictTags(
                        Stream.of(scope, "")
                                .distinct()
                                .map(each -> Arguments.tag(keys, each, tag))
                                .toList(),
                        transaction);
    }

    void requireTags() {
        if (config.interop()) {
            throw new IllegalStateException(
                    "Tags cannot be used under interop, because other code reads the entries and would"
                            + " not honour them: evict keys or clear the region until interop is off");
        }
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
            redis.prepareToClose();
            commits.close(redis::close);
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
