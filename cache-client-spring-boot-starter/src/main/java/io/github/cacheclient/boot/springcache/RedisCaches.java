package io.github.cacheclient.boot.springcache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Reads what one of Spring's Redis caches is set to do, on every version of Spring Data Redis. */
final class RedisCaches {
    private static final String DEFAULT_WRITER = "org.springframework.data.redis.cache.DefaultRedisCacheWriter";

    // Spring Data Redis 3.2 added these two, and 4.0 removed getTtl.
    private static final @Nullable Method TIME_TO_IDLE =
            ClassUtils.getMethodIfAvailable(RedisCacheConfiguration.class, "isTimeToIdleEnabled");
    private static final @Nullable Method TTL_FUNCTION =
            ClassUtils.getMethodIfAvailable(RedisCacheConfiguration.class, "getTtlFunction");

    private RedisCaches() {}

    /** Returns what the cache does that the client would not, or null if there is nothing. */
    static @Nullable String obstacle(Cache cache) {
        if (cache.getClass() != RedisCache.class) {
            return "the cache is a " + cache.getClass().getName();
        }
        String writer = cache.getNativeCache().getClass().getName();
        if (!writer.equals(DEFAULT_WRITER)) {
            return "its writer is a " + writer;
        }
        RedisCacheConfiguration configuration = ((RedisCache) cache).getCacheConfiguration();
        if (TIME_TO_IDLE != null && Boolean.TRUE.equals(ReflectionUtils.invokeMethod(TIME_TO_IDLE, configuration))) {
            return "it uses time-to-idle";
        }
        if (!configuration.usePrefix() || hasBlankPrefix(configuration, cache.getName())) {
            return "its keys have no prefix";
        }
        try {
            return writesPlainly(configuration, "caf\u00e9::1") ? null : "its keys are not plain UTF-8 text";
        } catch (RuntimeException failure) {
            return "its key serializer depends on the caller";
        }
    }

    private static boolean hasBlankPrefix(RedisCacheConfiguration configuration, String name) {
        try {
            return configuration.getKeyPrefixFor(name).isBlank();
        } catch (RuntimeException noTenantHere) {
            return false;
        }
    }

    static boolean writesPlainly(RedisCacheConfiguration configuration, String key) {
        return configuration.getKeySerializationPair().write(key).equals(ByteBuffer.wrap(key.getBytes(UTF_8)));
    }

    /** Spring's writer has no accessor for it. */
    static @Nullable Object connectionFactory(RedisCache cache) {
        return new DirectFieldAccessor(cache.getNativeCache()).getPropertyValue("connectionFactory");
    }

    /** Returns the TTL of one entry. Null, zero or less means that it has none. */
    static @Nullable Duration ttl(RedisCacheConfiguration configuration, Object key, @Nullable Object value) {
        if (TTL_FUNCTION == null) {
            return configuration.getTtl();
        }
        Object function = Objects.requireNonNull(ReflectionUtils.invokeMethod(TTL_FUNCTION, configuration));
        Method timeToLive =
                ClassUtils.getMethod(TTL_FUNCTION.getReturnType(), "getTimeToLive", Object.class, Object.class);
        return (Duration) ReflectionUtils.invokeMethod(timeToLive, function, key, value);
    }
}
