/**
 * The default codec's binary form, which Apache Fory writes and reads. The packaged jar has its own copy of Fory, under
 * another package name.
 */
@NullMarked
package io.github.cacheclient.internal.codec.binary;

import org.jspecify.annotations.NullMarked;
