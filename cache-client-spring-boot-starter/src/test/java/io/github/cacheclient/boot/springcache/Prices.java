package io.github.cacheclient.boot.springcache;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;

/** An existing application's service, whose database is whatever the test passes in. */
@EnableCaching
class Prices {
    record Price(String amount) implements Serializable {}

    @Cacheable(cacheNames = "price", key = "#id")
    public Price find(long id, Price row) {
        return row;
    }

    @Cacheable(cacheNames = "price", key = "#id", sync = true)
    public Price findSync(long id, Supplier<Price> database) {
        return database.get();
    }

    @Cacheable(cacheNames = "price#10m", key = "#id")
    public Price findBriefly(long id, Price row) {
        return row;
    }

    @Cacheable(cacheNames = "price", key = "new org.springframework.cache.interceptor.SimpleKey(#shop, #id)")
    public Price inShop(String shop, long id, Price row) {
        return row;
    }

    @Cacheable(cacheNames = "facts", key = "#id")
    public Map<String, Object> facts(long id, Map<String, Object> row) {
        return row;
    }

    @Cacheable(
            cacheNames = {"local", "price"},
            key = "#id")
    public Price inTwo(long id, Price row) {
        return row;
    }

    @Cacheable(cacheNames = "stock", key = "#id")
    public long stock(long id, long row) {
        return row;
    }

    @Cacheable(cacheNames = "price", key = "#id")
    public CompletableFuture<Price> findLater(long id, Supplier<Price> database) {
        return CompletableFuture.completedFuture(database.get());
    }

    @CachePut(cacheNames = "price", key = "#id")
    public Price save(long id, Price row) {
        return row;
    }

    @CacheEvict("price")
    public void change(long id) {}

    @CacheEvict("price")
    public void changeInShop(String shop, long id) {}

    @CacheEvict(cacheNames = "price", allEntries = true)
    public void changeAll() {}
}
