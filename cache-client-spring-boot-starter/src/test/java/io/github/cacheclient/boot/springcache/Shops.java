package io.github.cacheclient.boot.springcache;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;

/** Annotated methods whose database is whatever the test passes in. */
class Shops extends Finder<Shops.Shop> {
    record Shop(long id, String name) {}

    @Cacheable(cacheNames = "shop", key = "#id")
    public Shop find(long id, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable(cacheNames = "shop", key = "#id", sync = true)
    public Shop findSync(long id, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable(cacheNames = "shop", key = "#id")
    public Optional<Shop> maybe(long id, Supplier<Shop> database) {
        return Optional.ofNullable(database.get());
    }

    @Cacheable(cacheNames = "shop", key = "#id", condition = "#id > 0", unless = "#result == null")
    public Shop choosy(long id, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable(
            cacheNames = {"shop", "other"},
            key = "#id")
    public Shop inTwo(long id, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable(cacheNames = "narrow", key = "#id")
    public Shop narrow(long id, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable(cacheNames = "brief", key = "#id", sync = true)
    public Shop brief(long id, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable(cacheNames = "brief", key = "#query.get()", sync = true)
    public Shop briefBy(AtomicLong query, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable("joined")
    public String join(String one, String two) {
        return one + "|" + two;
    }

    @Cacheable("count")
    public long count() {
        return 7;
    }

    @Cacheable("shop")
    public Shop failing(long id) throws IOException {
        throw new IOException("no database");
    }

    @Cacheable(cacheNames = "shop", sync = true)
    public Shop failingSync(long id) throws IOException {
        throw new IOException("no database");
    }

    @CachePut(cacheNames = "shop", key = "#result.id")
    public Shop save(Shop shop) {
        return shop;
    }

    @CacheEvict("shop")
    public void delete(long id) {}

    @CacheEvict(cacheNames = "other", allEntries = true)
    public void deleteOthers() {}

    @Cacheable("refused")
    public Stream<Shop> stream() {
        return Stream.empty();
    }

    @Cacheable(cacheNames = "anything", key = "#id")
    public Object anything(long id, Object row) {
        return row;
    }

    @Cacheable(cacheNames = "anything", key = "#id")
    public <T extends Comparable<T>> List<T> sorted(long id, List<T> rows) {
        return rows;
    }

    @Caching(
            cacheable = @Cacheable(cacheNames = "shop", key = "#id"),
            put = @CachePut(cacheNames = "other", key = "#id", condition = "#copy"),
            evict = @CacheEvict(cacheNames = "shop", key = "#id + 1"))
    public Shop combined(long id, boolean copy, Supplier<Shop> database) {
        return database.get();
    }

    @Cacheable(cacheNames = "shop", sync = true, unless = "#result == null")
    public Shop syncUnless(long id) {
        return null;
    }

    @CachePut("refused")
    public void nothing() {}
}

class Finder<T> {
    @Cacheable(cacheNames = "grouped", key = "#id")
    public Map<Long, List<T>> grouped(long id, Supplier<Map<Long, List<T>>> database) {
        return database.get();
    }
}
