/**
 * Redis cache-aside that protects the database behind it. Start at {@link io.github.cacheclient.CacheClient}.
 *
 * <p>This package is the whole API. Packages under {@code internal} change without notice.
 */
@NullMarked
package io.github.cacheclient;

import org.jspecify.annotations.NullMarked;
