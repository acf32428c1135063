/** Routes commands to the masters within a bounded time, whatever their health, and loses no eviction. */
@NullMarked
package io.github.cacheclient.internal.redis.node;

import org.jspecify.annotations.NullMarked;
