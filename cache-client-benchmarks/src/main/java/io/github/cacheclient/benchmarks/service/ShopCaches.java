package io.github.cacheclient.benchmarks.service;

import io.github.cacheclient.benchmarks.value.Shop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** All that the service asks of a library. Each does it in its own best way, and loads from a {@link ShopRepository}. */
public interface ShopCaches {
    Map<Long, Shop> shops(Set<Long> ids);

    List<Shop> page(Long page);

    /** Invalidates a shop and its category's pages. It is called inside the transaction that changes the shop. */
    void invalidate(Long id);

    /** Defers an eviction, for a library that knows nothing of transactions. */
    static void afterCommit(Runnable eviction) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                eviction.run();
            }
        });
    }

    /** Adds the shops that {@code found} lacks from one query, for a library that has no batch loader. */
    static Map<Long, Shop> loadMissing(
            Set<Long> ids, Map<Long, Shop> found, ShopRepository repository, Consumer<Map<Long, Shop>> store) {
        if (found.size() == ids.size()) {
            return found;
        }
        Map<Long, Shop> loaded = repository.findAll(
                ids.stream().filter(id -> !found.containsKey(id)).toList());
        store.accept(loaded);
        Map<Long, Shop> all = new HashMap<>(found);
        all.putAll(loaded);
        return all;
    }
}
