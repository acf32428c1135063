/** Evict, put and clear. */
@NullMarked
package io.github.cacheclient.internal.write;

import org.jspecify.annotations.NullMarked;
