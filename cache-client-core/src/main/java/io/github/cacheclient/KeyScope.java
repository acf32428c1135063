package io.github.cacheclient;

import org.jspecify.annotations.Nullable;

/**
 * Names the caller's tenant, so that each tenant has keys of its own. A key is then the prefix, {@code @}, the escaped scope, a
 * colon and the id. Called on the caller's thread, once for each call, so it should be quick.
 */
@FunctionalInterface
public interface KeyScope {
    /**
     * Returns the current tenant, or the empty string for "no tenant". Null fails the call with
     * {@link IllegalStateException}, because an eviction from a thread that has lost its tenant would miss its key.
     */
    @Nullable
    String current();
}
