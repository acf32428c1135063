package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.value.Shape;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.ValueOperations;
import org.springframework.data.redis.serializer.RedisSerializer;

/** The least that a batch of hits can cost: one MGET, and typed Jackson straight from the bytes. It never loads. */
final class PlainMgetSubject implements Subject {
    private final ConfigurableApplicationContext context;
    private final Table table;

    PlainMgetSubject(Deployment deployment, Table table) {
        this.context = BootApplication.startPeer(deployment);
        this.table = table;
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        RedisTemplate<String, Object> template = new RedisTemplate<>();
        template.setConnectionFactory(context.getBean(RedisConnectionFactory.class));
        template.setKeySerializer(RedisSerializer.string());
        template.setValueSerializer(SpringSubject.jackson(shape));
        template.afterPropertiesSet();
        ValueOperations<String, Object> redis = template.opsForValue();
        return new Cache() {
            @Override
            public @Nullable Object get(Long id) {
                return redis.get(prefix + id);
            }

            @Override
            public Map<Long, Object> getAll(Set<Long> ids) {
                List<String> keys = ids.stream().map(id -> prefix + id).toList();
                Iterator<Object> values =
                        Objects.requireNonNull(redis.multiGet(keys)).iterator();
                Map<Long, Object> found = new LinkedHashMap<>(2 * ids.size());
                ids.forEach(id -> found.put(id, values.next()));
                return found;
            }

            @Override
            public void fill(Long id) {
                redis.set(prefix + id, Objects.requireNonNull(table.apply(id)), TTL);
            }
        };
    }

    @Override
    public void close() {
        context.close();
    }
}
