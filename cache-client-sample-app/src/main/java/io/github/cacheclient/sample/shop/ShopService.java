package io.github.cacheclient.sample.shop;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.Strategy;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads shops through the cache, and evicts after each write. The prefixes name regions in application.yml. */
@Service
class ShopService {
    static final String SHOP_PREFIX = "sample:shop:";

    private final CacheClient cacheClient;
    private final ShopRepository repository;
    private final CacheRegion<Long, Shop> shops;
    private final CacheRegion<String, List<ShopType>> types;

    ShopService(CacheClient cacheClient, ShopRepository repository) {
        this.cacheClient = cacheClient;
        this.repository = repository;
        this.shops = cacheClient.region(SHOP_PREFIX, Shop.class);
        this.types = cacheClient.region("sample:shop-types:", new ParameterizedTypeReference<List<ShopType>>() {});
    }

    /** Reads by the region's strategy. */
    @Nullable
    Shop find(long id) {
        return shops.get(id, repository::find);
    }

    /** Reads the same key by a strategy chosen in the call. */
    @Nullable
    Shop find(long id, Strategy strategy) {
        return switch (strategy) {
            case PASS_THROUGH -> cacheClient.queryWithPassThrough(SHOP_PREFIX, id, Shop.class, repository::find);
            case MUTEX -> cacheClient.queryWithMutex(SHOP_PREFIX, id, Shop.class, repository::find);
            case LOGICAL_EXPIRE -> cacheClient.queryWithLogicalExpire(SHOP_PREFIX, id, Shop.class, repository::find);
        };
    }

    /** Costs one query, for the shops that are not cached. */
    Collection<Shop> findAll(List<Long> ids) {
        return shops.getAll(ids, repository::findAll).values();
    }

    List<ShopType> types() {
        return Objects.requireNonNull(types.get("all", key -> repository.types()));
    }

    @Transactional
    long add(ShopForm form) {
        long id = repository.insert(form);
        // An insert evicts too: that adds the id to the Bloom filter, and removes a cached "no such row".
        shops.evict(id);
        return id;
    }

    /** Returns false if there is no such shop. */
    @Transactional
    boolean update(long id, ShopForm form) {
        boolean found = repository.update(id, form);
        if (found) {
            shops.evict(id); // Takes effect after the commit.
        }
        return found;
    }
}
