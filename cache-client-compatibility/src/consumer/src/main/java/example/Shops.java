package example;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

@Service
public class Shops {
    private final ShopTable table;

    Shops(ShopTable table) {
        this.table = table;
    }

    @Cacheable("shop")
    public Optional<Shop> find(long id) {
        return Optional.ofNullable(table.find(id));
    }

    @Cacheable(cacheNames = "ranges", sync = true)
    public List<Shop> between(long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(table::find)
                .filter(Objects::nonNull)
                .toList();
    }

    @Cacheable(cacheNames = "narrow", key = "#id")
    public CompletableFuture<Shop> oneAtATime(long id, CompletableFuture<Shop> answer) {
        return answer;
    }

    @Cacheable(cacheNames = "shop", key = "#id", unless = "#result == null")
    public CompletableFuture<Shop> later(long id, CompletableFuture<Shop> answer) {
        return answer;
    }

    @Cacheable(cacheNames = "shop", key = "#id", sync = true)
    public CompletableFuture<Shop> laterOnce(long id, CompletableFuture<Shop> answer) {
        return answer;
    }

    @Transactional
    @CachePut(cacheNames = "shop", key = "#id")
    @CacheEvict(cacheNames = "ranges", allEntries = true)
    public Shop rename(long id, String name) {
        return table.save(id, name);
    }

    @Transactional
    @CachePut(cacheNames = "shop", key = "#id")
    public Shop renameAndThen(long id, String name, TransactionSynchronization then) {
        TransactionSynchronizationManager.registerSynchronization(then);
        return table.save(id, name);
    }

    @Cacheable(cacheNames = "shop", key = "#id", sync = true)
    public CompletableFuture<Shop> failingAtOnce(long id) {
        table.find(id);
        throw new IllegalStateException("no future");
    }

    @CacheEvict("shop")
    public void forget(long id) {}
}
