/**
 * Values to bytes and back, and copies of them. {@link io.github.cacheclient.internal.value.ValueType} is the way in.
 *
 * <p>A write passes {@code Guard} (cycles, depth, lazy state), is encoded, and is then decoded again and put through
 * {@code Comparison}, unless {@code Proof} shows that this would find nothing.
 */
@NullMarked
package io.github.cacheclient.internal.value;

import org.jspecify.annotations.NullMarked;
