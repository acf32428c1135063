package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import cn.hutool.json.JSONObject;
import cn.hutool.json.JSONUtil;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.function.Function;
import org.springframework.data.redis.core.StringRedisTemplate;

/** The usual recipe of the class that applications write for themselves, with its usual weaknesses. */
final class HandWrittenCache {
    private final StringRedisTemplate template;

    HandWrittenCache(StringRedisTemplate template) {
        this.template = template;
    }

    /** The wrapper of a logically expiring value. */
    public static final class Wrapper {
        private LocalDateTime expireTime;
        private Object data;

        public LocalDateTime getExpireTime() {
            return expireTime;
        }

        public void setExpireTime(LocalDateTime expireTime) {
            this.expireTime = expireTime;
        }

        public Object getData() {
            return data;
        }

        public void setData(Object data) {
            this.data = data;
        }
    }

    Shop passThrough(String prefix, long id, Function<Long, Shop> loader) {
        String text = template.opsForValue().get(prefix + id);
        if (text != null) {
            return text.isBlank() ? null : JSONUtil.toBean(text, Shop.class);
        }
        Shop row = loader.apply(id);
        template.opsForValue()
                .set(prefix + id, row == null ? "" : JSONUtil.toJsonStr(row), row == null ? 2 : 30, MINUTES);
        return row;
    }

    Shop mutex(String prefix, long id, Function<Long, Shop> loader) {
        return passThrough(prefix, id, missing -> {
            OnRedis.until(() -> tryLock(id));
            try {
                return loader.apply(id);
            } finally {
                template.delete("lock:shop:" + id);
            }
        });
    }

    /** A missing key is taken for a missing row. */
    Shop logicalExpire(String prefix, long id, Function<Long, Shop> loader) {
        String text = template.opsForValue().get(prefix + id);
        if (text == null || text.isBlank()) {
            return null;
        }
        Wrapper wrapper = JSONUtil.toBean(text, Wrapper.class);
        if (!wrapper.getExpireTime().isAfter(LocalDateTime.now(ZoneId.systemDefault())) && tryLock(id)) {
            setWithLogicalExpire(prefix + id, loader.apply(id), Duration.ofMinutes(30));
            template.delete("lock:shop:" + id);
        }
        return JSONUtil.toBean((JSONObject) wrapper.getData(), Shop.class);
    }

    void setWithLogicalExpire(String key, Shop value, Duration fresh) {
        Wrapper wrapper = new Wrapper();
        wrapper.setData(value);
        wrapper.setExpireTime(LocalDateTime.now(ZoneId.systemDefault()).plus(fresh));
        template.opsForValue().set(key, JSONUtil.toJsonStr(wrapper));
    }

    private boolean tryLock(long id) {
        return template.opsForValue().setIfAbsent("lock:shop:" + id, "1", 10, SECONDS);
    }
}
