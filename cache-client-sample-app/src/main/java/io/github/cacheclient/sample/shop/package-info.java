/** A shop service that uses CacheClient as any application would. It depends on no other package here. */
@NullMarked
package io.github.cacheclient.sample.shop;

import org.jspecify.annotations.NullMarked;
