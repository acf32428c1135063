/** The bridge from {@code @Cacheable}, {@code @CachePut} and {@code @CacheEvict} to the client. */
@NullMarked
package io.github.cacheclient.boot.springcache;

import org.jspecify.annotations.NullMarked;
