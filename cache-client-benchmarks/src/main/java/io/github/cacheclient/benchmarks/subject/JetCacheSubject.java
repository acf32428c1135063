package io.github.cacheclient.benchmarks.subject;

import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.CacheGetResult;
import com.alicp.jetcache.SimpleCacheManager;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.redis.lettuce.JetCacheCodec;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import com.alicp.jetcache.template.CacheBuilderTemplate;
import com.alicp.jetcache.template.NotifyMonitorInstaller;
import com.alicp.jetcache.template.QuickConfig;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** JetCache on Lettuce with Kryo 5 and penetration protection. Its local tier is Caffeine with {@code syncLocal}. */
final class JetCacheSubject implements Subject {
    private final AbstractRedisClient client;
    private final SimpleCacheManager manager = new SimpleCacheManager();
    private final Table table;

    JetCacheSubject(Deployment deployment, Table table) {
        this.table = table;
        this.client = deployment.isCluster()
                ? RedisClusterClient.create(deployment.uri())
                : RedisClient.create(deployment.uri());
        var remote = RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
                .redisClient(client)
                .keyConvertor(Object::toString)
                .valueEncoder(Kryo5ValueEncoder.INSTANCE)
                .valueDecoder(Kryo5ValueDecoder.INSTANCE);
        if (client instanceof RedisClient standalone) {
            remote.broadcastChannel("jetcache").pubSubConnection(standalone.connectPubSub(new JetCacheCodec()));
        }
        CacheBuilder local = CaffeineCacheBuilder.createCaffeineCacheBuilder().limit(100_000);
        CacheBuilderTemplate template = new CacheBuilderTemplate(
                true, Map.of(CacheConsts.DEFAULT_AREA, local), Map.of(CacheConsts.DEFAULT_AREA, remote));
        template.getCacheMonitorInstallers().add(new NotifyMonitorInstaller(area -> template.getCacheBuilder(1, area)));
        manager.setCacheBuilderTemplate(template);
    }

    static QuickConfig.Builder settings(String prefix, Api api) {
        return QuickConfig.newBuilder(prefix)
                .expire(TTL)
                .cacheNullValue(true)
                .penetrationProtect(api != Api.UNPROTECTED)
                .cacheType(api.isLocal() ? CacheType.BOTH : CacheType.REMOTE)
                .syncLocal(api.isLocal());
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        com.alicp.jetcache.Cache<Long, Object> cache = manager.getOrCreateCache(
                settings(prefix, api).<Long, Object>loader(table::apply).build());
        return new Cache() {
            @Override
            public @Nullable Object get(Long id) {
                return cache.get(id);
            }

            /** JetCache has no asynchronous loader, so a miss is a GET and then a PUT, which nobody waits for. */
            @Override
            public CompletionStage<?> getAsync(Long id) {
                CacheGetResult<Object> result = cache.GET(id);
                return result.future().thenApply(answered -> {
                    if (result.isSuccess()) {
                        return result.getValue();
                    }
                    Object row = table.apply(id);
                    cache.PUT(id, row);
                    return row;
                });
            }

            @Override
            public Map<Long, Object> getAll(Set<Long> ids) {
                return cache.getAll(ids);
            }

            @Override
            public @Nullable Object getIfPresent(Long id) {
                return cache.GET(id).getValue();
            }

            @Override
            public void put(Long id, Object value) {
                Assert.state(cache.PUT(id, value).isSuccess(), "A put failed");
            }

            @Override
            public void evictAll(Set<Long> ids) {
                Assert.state(cache.REMOVE_ALL(ids).isSuccess(), "An eviction failed");
            }

            @Override
            public void evict(Long id) {
                cache.remove(id);
            }
        };
    }

    @Override
    public ShopCaches openShops(Api api, ShopRepository repository) {
        return new JetCacheShops(manager, api, repository);
    }

    @Override
    public void close() {
        manager.close();
        client.shutdown();
    }
}
