package io.github.cacheclient.sample.shop;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Fills the cache before traffic arrives: Boot reports readiness only once every runner has returned. */
@Component
class ShopWarmUp implements ApplicationRunner {
    private final CacheRegion<Long, Shop> shops;
    private final ShopRepository repository;

    ShopWarmUp(CacheClient cacheClient, ShopRepository repository) {
        this.shops = cacheClient.region(ShopService.SHOP_PREFIX, Shop.class);
        this.repository = repository;
    }

    @Override
    public void run(ApplicationArguments arguments) {
        rebuildFilter();
        shops.warmUp(repository.recentlyUpdatedIds(100), repository::findAll);
    }

    /** A filter that has passed its max-age, or that Redis has lost, rejects nothing until it is rebuilt. */
    @Scheduled(initialDelay = 10, fixedDelay = 10, timeUnit = TimeUnit.MINUTES)
    void rebuildFilter() {
        shops.rebuildFilter(repository::allIds);
    }
}
