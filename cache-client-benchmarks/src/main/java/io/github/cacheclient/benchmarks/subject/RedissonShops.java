package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.service.Catalogue;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shop;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.redisson.api.RMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.LocalCachedMapOptions;

/**
 * The shop service on two of Redisson's maps, which with a local tier are {@code RLocalCachedMap}s. Nothing expires, no
 * load takes a lock and no write-back is awaited, because each of those would slow it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Write-backs are not awaited.
final class RedissonShops implements ShopCaches {
    private final ShopRepository repository;
    private final RMap<Long, Shop> shops;
    private final RMap<Long, List<Shop>> pages;

    RedissonShops(RedissonClient client, Api api, ShopRepository repository) {
        String prefix = Library.REDISSON.servicePrefix(api);
        this.repository = repository;
        this.shops = open(client, prefix + "shop", api);
        this.pages = open(client, prefix + "page", api);
    }

    private static <V> RMap<Long, V> open(RedissonClient client, String name, Api api) {
        return api.isLocal()
                ? client.getLocalCachedMap(
                        LocalCachedMapOptions.<Long, V>name(name).useObjectAsCacheKey(true))
                : client.getMap(name);
    }

    @Override
    public Map<Long, Shop> shops(Set<Long> ids) {
        return ShopCaches.loadMissing(ids, shops.getAll(ids), repository, shops::putAllAsync);
    }

    @Override
    public List<Shop> page(Long page) {
        List<Shop> rows = pages.get(page);
        if (rows == null) {
            rows = repository.findPage(page);
            pages.fastPutAsync(page, rows);
        }
        return rows;
    }

    @Override
    public void invalidate(Long id) {
        ShopCaches.afterCommit(() -> {
            CompletableFuture<Long> row = shops.fastRemoveAsync(id).toCompletableFuture();
            pages.fastRemove(Catalogue.pagesAround(id).toArray(Long[]::new));
            row.join();
        });
    }
}
