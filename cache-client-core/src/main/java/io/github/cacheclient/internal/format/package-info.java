/**
 * Values to bytes and back, and copies of them. {@link io.github.cacheclient.internal.format.StoredFormat} is the way in.
 *
 * <p>A write passes {@code GraphCheck} (cycles, depth, lazy state), is encoded, and is then decoded again and put through
 * {@code RoundTripCheck}, unless {@code Proof} shows that this would find nothing.
 */
@NullMarked
package io.github.cacheclient.internal.format;

import org.jspecify.annotations.NullMarked;
