package io.github.cacheclient.internal.write;

import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.tag.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The removal of what one key holds: a value, or a tag's version.
 *
 * @param tokenKey where the key's lease or write intent lives
 * @param filterAdds what adds the key's id to a Bloom filter, since the row may be new
 * @param wider what does the same for the key's whole prefix, should there be too many; it yields null if none is known
 */
public record Invalidation(
        Key key, Key tokenKey, boolean isTag, List<Request> filterAdds, Supplier<@Nullable PrefixClear> wider) {
    public static Invalidation of(Tag tag) {
        return new Invalidation(tag.key(), tag.key(), true, List.of(), () -> null);
    }

    /** Returns its requests. They remove the write intent of {@code holder}, which may be empty, and keep the others. */
    Eviction eviction(String holder) {
        Request removal = holder.isEmpty()
                ? Request.of(Script.EVICT, key, tokenKey)
                : Request.of(Script.EVICT, key, tokenKey, holder);
        List<Request> requests = new ArrayList<>(filterAdds);
        requests.add(removal);
        return new Eviction(key, requests, wider);
    }
}
