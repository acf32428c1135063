/** Connections to Redis, through Lettuce or through any connection factory. */
@NullMarked
package io.github.cacheclient.internal.redis.driver;

import org.jspecify.annotations.NullMarked;
