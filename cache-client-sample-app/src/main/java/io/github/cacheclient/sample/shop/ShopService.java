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
    private final CacheRegion<ShopQuery, ShopPage> pages;

    ShopService(CacheClient cacheClient, ShopRepository repository) {
        this.cacheClient = cacheClient;
        this.repository = repository;
        this.shops = cacheClient.region(SHOP_PREFIX, Shop.class);
        this.types = cacheClient.region("sample:shop-types:", new ParameterizedTypeReference<List<ShopType>>() {});
        this.pages = cacheClient
                .<ShopQuery, ShopPage>region("sample:shop-pages:", ShopPage.class)
                .withTags(query -> List.of(listTag(query.typeId())));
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

    ShopPage page(ShopQuery query) {
        return Objects.requireNonNull(pages.get(query, repository::page));
    }

    List<ShopType> types() {
        return Objects.requireNonNull(types.get("all", key -> repository.types()));
    }

    @Transactional
    long add(ShopForm form) {
        long id = repository.insert(form);
        // An insert evicts too: that adds the id to the Bloom filter, and removes a cached "no such row".
        shops.evict(id);
        evictLists(form.typeId());
        return id;
    }

    /** Returns false if there is no such shop. */
    @Transactional
    boolean update(long id, ShopForm form) {
        Long oldTypeId = repository.lockAndGetTypeId(id);
        if (oldTypeId == null) {
            return false;
        }
        repository.update(id, form);
        shops.evict(id); // Evictions take effect with the commit.
        evictLists(oldTypeId, form.typeId()); // A shop that changes its type leaves one list and joins another.
        return true;
    }

    /** Evicts every page of the lists of these types, and of the list of all types. Other lists stay cached. */
    private void evictLists(long... typeIds) {
        cacheClient.evictTag(listTag(null));
        for (long typeId : typeIds) {
            cacheClient.evictTag(listTag(typeId));
        }
    }

    /** All the pages of a list share one tag, whatever their size, because one write can shift every one of them. */
    private static String listTag(@Nullable Long typeId) {
        return typeId == null ? "sample:shops" : "sample:shops-of-type:" + typeId;
    }
}
