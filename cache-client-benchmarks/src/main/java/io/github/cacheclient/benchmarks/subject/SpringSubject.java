package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import tools.jackson.databind.json.JsonMapper;

/** Spring Data's {@code RedisCache.get(key, loader)}, with Jackson typed for the value, and immediate writes. */
final class SpringSubject implements Subject {
    private final ConfigurableApplicationContext context;
    private final Table table;
    private final boolean locking;

    SpringSubject(Library library, Deployment deployment, Table table, boolean locking) {
        this.table = table;
        this.locking = locking;
        String annotated = library.prefix(Api.CACHEABLE, Shape.BEAN);
        this.context = BootApplication.builder(deployment, List.of(BootApplication.STARTER, BootApplication.METRICS))
                .sources(AnnotatedShops.class)
                .initializers((GenericApplicationContext beans) -> {
                    beans.registerBean(Table.class, () -> table);
                    beans.registerBean(
                            RedisCacheManager.class,
                            () -> manager(beans.getBean(RedisConnectionFactory.class), annotated, Shape.BEAN));
                })
                .run();
    }

    static RedisSerializer<Object> jackson(Shape shape) {
        JsonMapper mapper = JsonMapper.shared();
        return new JacksonJsonRedisSerializer<>(mapper, mapper.constructType(shape.type()));
    }

    private RedisCacheManager manager(RedisConnectionFactory connections, String prefix, Shape shape) {
        RedisCacheWriter writer = RedisCacheWriter.create(connections, settings -> {
            settings.immediateWrites();
            if (locking) {
                settings.enableLocking();
            }
        });
        return new RedisCacheManager(writer, settings(prefix, shape));
    }

    static RedisCacheConfiguration settings(String prefix, Shape shape) {
        return RedisCacheConfiguration.defaultCacheConfig()
                .entryTtl(TTL)
                .computePrefixWith(name -> prefix)
                .serializeValuesWith(SerializationPair.fromSerializer(jackson(shape)));
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        if (api.isAnnotated()) {
            return AnnotatedShops.open(context, api);
        }
        RedisCacheManager manager = manager(context.getBean(RedisConnectionFactory.class), prefix, shape);
        var cache = Objects.requireNonNull(manager.getCache(prefix));
        return new Cache() {
            @Override
            public @Nullable Object get(Long id) {
                return cache.get(id, () -> table.apply(id));
            }

            @Override
            public CompletionStage<?> getAsync(Long id) {
                return cache.retrieve(id, () -> table.applyAsync(id));
            }

            @Override
            public void evict(Long id) {
                cache.evict(id);
            }

            /** This is what {@code allEntries = true} calls. */
            @Override
            public void evictLists() {
                cache.clear();
            }

            @Override
            public void fill(Long id) {
                cache.put(id, table.apply(id));
            }
        };
    }

    @Override
    public ShopCaches openShops(Api api, ShopRepository repository) {
        RedisConnectionFactory connections = context.getBean(RedisConnectionFactory.class);
        String prefix = Library.SPRING.servicePrefix(api);
        return new SpringShops(connections, prefix, api == Api.ASYNC, repository);
    }

    @Override
    public void close() {
        context.close();
    }
}
