/** The codec of interop mode. */
@NullMarked
package io.github.cacheclient.internal.codec.hutool;

import org.jspecify.annotations.NullMarked;
