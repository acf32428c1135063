package io.github.cacheclient;

import org.jspecify.annotations.Nullable;

/**
 * Names the caller's tenant, so that each tenant has keys of its own, such as {@code cache:shop:@acme:1}. It is asked
 * on the caller's thread for each call, so it should be quick. It is asked again on the thread of a background or
 * asynchronous loader, whose result is cached only if the answer is the same.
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
