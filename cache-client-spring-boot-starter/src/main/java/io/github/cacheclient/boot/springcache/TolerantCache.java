package io.github.cacheclient.boot.springcache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.serializer.SerializationException;

/** Spring's Redis cache, except that the client's entries, and any others that it cannot read, are misses. */
final class TolerantCache extends RedisCache {
    private static final int MARK_LENGTH = 32;
    private static final Pattern MARK = Pattern.compile("\r\t[ \t\n\r]{30}");

    TolerantCache(RedisCache original) {
        super(original.getName(), original.getNativeCache(), original.getCacheConfiguration());
    }

    @Override
    protected @Nullable Object deserializeCacheValue(byte[] entry) {
        try {
            return isClients(entry) ? null : super.deserializeCacheValue(entry);
        } catch (SerializationException unreadable) {
            return null;
        }
    }

    /**
     * Tells the client's entries by their form, because a JSON or string serializer would misread them without failing.
     * They are empty, start with {@code !}, or end in a mark of whitespace.
     */
    private static boolean isClients(byte[] entry) {
        int mark = entry.length - MARK_LENGTH;
        return entry.length == 0
                || entry[0] == '!'
                || (mark > 0
                        && MARK.matcher(new String(entry, mark, MARK_LENGTH, ISO_8859_1))
                                .matches());
    }

    /** Newer versions of Spring's method would take an entry that is there, but is a miss, for a cached null. */
    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        boolean[] loaded = {false};
        Object[] value = {null};
        T found = super.get(key, () -> {
            T result = loader.call();
            loaded[0] = true;
            value[0] = result;
            return result;
        });
        if (found != null || loaded[0]) {
            return found != null ? found : (T) value[0];
        }
        ValueWrapper cached = get(key);
        if (cached != null) {
            return (T) cached.get();
        }
        T result;
        try {
            result = loader.call();
        } catch (Exception failure) {
            throw new ValueRetrievalException(key, loader, failure);
        }
        put(key, result);
        return result;
    }

    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        ValueWrapper present = super.putIfAbsent(key, value);
        if (present == null || present.get() != null) {
            return present;
        }
        ValueWrapper readable = get(key);
        if (readable == null) {
            put(key, value);
        }
        return readable;
    }
}
