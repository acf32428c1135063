package io.github.cacheclient.internal.redis;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What makes one key safe to read again.
 *
 * @param requests all that it takes; each is safe to repeat, in any order
 * @param wider what does the same for its whole prefix, should the queue be full; it yields null if none is known
 */
public record Eviction(Key key, List<Request> requests, Supplier<@Nullable PrefixClear> wider) {}
