package io.github.cacheclient.sample.drill;

import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.DefaultStringRedisConnection;
import org.springframework.data.redis.connection.StringRedisConnection;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import tools.jackson.databind.json.JsonMapper;

/**
 * Ordinary cache-aside, written with care: it caches "no such row", deletes after the commit, gives up on Redis after a
 * short timeout and then answers from the database.
 */
record PlainCache(StringRedisTemplate redis, String prefix, Duration ttl, Items items) implements ItemCache {
    private static final JsonMapper JSON = JsonMapper.shared();

    @Override
    public void warmUp(Set<Long> ids) {
        Collection<Item> rows = items.findAll(ids).values();
        try (StringRedisConnection pipeline = new DefaultStringRedisConnection(
                redis.getRequiredConnectionFactory().getConnection())) {
            pipeline.openPipeline();
            rows.forEach(item -> pipeline.pSetEx(prefix + item.id(), ttl.toMillis(), JSON.writeValueAsString(item)));
            pipeline.closePipeline();
        }
    }

    @Override
    public @Nullable Item get(long id, Function<Long, @Nullable Item> loader) {
        String json;
        try {
            json = redis.opsForValue().get(prefix + id);
        } catch (DataAccessException redisIsDown) {
            return loader.apply(id);
        }
        if (json != null) {
            return JSON.readValue(json, Item.class);
        }
        Item item = loader.apply(id);
        try {
            redis.opsForValue().set(prefix + id, JSON.writeValueAsString(item), ttl);
        } catch (DataAccessException redisIsDown) {
            // The caller has its answer, and the next one will load again.
        }
        return item;
    }

    @Override
    public void evict(long id) {
        if (!TransactionSynchronizationManager.isSynchronizationActive()) {
            redis.delete(prefix + id);
            return;
        }
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                redis.delete(prefix + id);
            }
        });
    }
}
