package io.github.cacheclient.benchmarks.subject;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheLoader;
import com.alicp.jetcache.CacheManager;
import com.alicp.jetcache.CacheResult;
import com.alicp.jetcache.CacheResultCode;
import io.github.cacheclient.benchmarks.service.Catalogue;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shop;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The shop service on JetCache. Penetration protection is off, since with it a batch loads its rows one by one. */
final class JetCacheShops implements ShopCaches {
    private final Cache<Long, Shop> shops;
    private final Cache<Long, List<Shop>> pages;

    JetCacheShops(CacheManager manager, Api api, ShopRepository repository) {
        String prefix = Library.JETCACHE.servicePrefix(api);
        CacheLoader<Long, Shop> batchLoader = new CacheLoader<>() {
            @Override
            public @Nullable Shop load(Long id) {
                return loadAll(Set.of(id)).get(id);
            }

            @Override
            public Map<Long, Shop> loadAll(Set<Long> ids) {
                // JetCache calls this even when nothing is missing.
                return ids.isEmpty() ? Map.of() : repository.findAll(ids);
            }
        };
        this.shops = open(manager, prefix + "shop:", api, batchLoader);
        this.pages = open(manager, prefix + "page:", api, repository::findPage);
    }

    private static <V> Cache<Long, V> open(CacheManager manager, String prefix, Api api, CacheLoader<Long, V> loader) {
        return manager.getOrCreateCache(JetCacheSubject.settings(prefix, api)
                .penetrationProtect(false)
                .loader(loader)
                .build());
    }

    @Override
    public Map<Long, Shop> shops(Set<Long> ids) {
        return shops.getAll(ids);
    }

    @Override
    public List<Shop> page(Long page) {
        return pages.get(page);
    }

    @Override
    public void invalidate(Long id) {
        ShopCaches.afterCommit(() -> {
            // Both are sent before either is awaited.
            CacheResult row = shops.REMOVE(id);
            CacheResult lists = pages.REMOVE_ALL(Catalogue.pagesAround(id));
            Assert.state(row.getResultCode() != CacheResultCode.FAIL && lists.isSuccess(), "An eviction failed");
        });
    }
}
