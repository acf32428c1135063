/** Reaches Redis within a bounded time, whatever its topology or health, and loses no eviction. */
@NullMarked
package io.github.cacheclient.internal.redis;

import org.jspecify.annotations.NullMarked;
