package io.github.cacheclient.benchmarks.subject;

import cn.hutool.core.thread.ThreadUtil;
import cn.hutool.json.JSONUtil;
import io.github.cacheclient.benchmarks.value.Shape;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ValueOperations;

/** The usual mutex recipe, with Hutool's JSON: GET, then SETNX, and a sleep of 50 ms for whoever lost. */
final class HandWrittenSubject implements Subject {
    private final ConfigurableApplicationContext context;
    private final StringRedisTemplate template;
    private final Table table;

    HandWrittenSubject(Deployment deployment, Table table) {
        this.context = BootApplication.startPeer(deployment);
        this.template = context.getBean(StringRedisTemplate.class);
        this.table = table;
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        ValueOperations<String, String> redis = template.opsForValue();
        return new Cache() {
            @Override
            public @Nullable Object get(Long id) {
                String key = prefix + id;
                while (true) {
                    String json = redis.get(key);
                    if (json != null) {
                        return json.isEmpty() ? null : JSONUtil.toBean(json, shape.type(), false);
                    }
                    String lock = "lock:" + key;
                    if (Boolean.TRUE.equals(redis.setIfAbsent(lock, "1", Duration.ofSeconds(10)))) {
                        try {
                            Object row = table.apply(id);
                            redis.set(key, row == null ? "" : JSONUtil.toJsonStr(row), TTL);
                            return row;
                        } finally {
                            template.delete(lock);
                        }
                    }
                    ThreadUtil.sleep(50);
                }
            }

            @Override
            public void evict(Long id) {
                template.delete(prefix + id);
            }
        };
    }

    @Override
    public void close() {
        context.close();
    }
}
