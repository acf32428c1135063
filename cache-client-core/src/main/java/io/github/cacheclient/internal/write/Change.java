package io.github.cacheclient.internal.write;

import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Request;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The eviction or overwriting of one key.
 *
 * @param eviction what is done instead whenever the new value cannot be stored; it includes {@code filterAdds}
 * @param store asked at commit for the fenced write of a transaction's new value, if it has one
 */
public record Change(Eviction eviction, List<Request> filterAdds, Supplier<@Nullable Request> store) {

    public Key key() {
        return eviction.key();
    }

    public Change storing(Supplier<@Nullable Request> write) {
        return new Change(eviction, filterAdds, write);
    }
}
