package io.github.cacheclient.boot.springcache;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where one cache keeps its entries, and for how long. It is asked at each call, since a tenant may decide. */
interface CacheRules {
    String keyPrefix();

    /** Returns what follows the prefix. */
    default Object idOf(Object key) {
        return KeyText.idOf(key);
    }

    /** Answers as {@link io.github.cacheclient.extension.RegionExtension#storing} asks. */
    default @Nullable Duration ttl(Object key, @Nullable Object value) {
        return null;
    }

    /** Whether Spring's own cache may have written the keys, in a JSON that the client would misread. */
    default boolean sharesKeysWithSpring() {
        return false;
    }
}
