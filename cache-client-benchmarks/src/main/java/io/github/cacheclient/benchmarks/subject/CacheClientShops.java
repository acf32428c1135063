package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.benchmarks.service.Catalogue;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shop;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.core.ParameterizedTypeReference;

/** The shop service on two regions. Its pages are evicted by their keys, or by a tag for each category. */
final class CacheClientShops implements ShopCaches {
    private final CacheClient client;
    private final boolean tagged;
    private final ShopRepository repository;
    private final CacheRegion<Long, Shop> shops;
    private final CacheRegion<Long, List<Shop>> pages;

    CacheClientShops(CacheClient client, String prefix, boolean tagged, ShopRepository repository) {
        this.client = client;
        this.tagged = tagged;
        this.repository = repository;
        this.shops = client.region(prefix + "shop:", Shop.class);
        CacheRegion<Long, List<Shop>> plain =
                client.region(prefix + "page:", new ParameterizedTypeReference<List<Shop>>() {});
        this.pages = tagged ? plain.withTags(page -> List.of("category:" + Catalogue.categoryOfPage(page))) : plain;
        // The starter does this for a transaction manager that is a bean.
        CacheClientBuilder.watchTransactions(repository.transactions());
    }

    @Override
    public Map<Long, Shop> shops(Set<Long> ids) {
        return shops.getAll(ids, repository::findAll);
    }

    @Override
    public List<Shop> page(Long page) {
        return Objects.requireNonNull(pages.get(page, repository::findPage));
    }

    @Override
    public void invalidate(Long id) {
        shops.evict(id);
        if (tagged) {
            client.evictTag("category:" + Catalogue.categoryOfShop(id));
        } else {
            pages.evictAll(Catalogue.pagesAround(id));
        }
    }
}
