/** The default codec's text form, which Jackson writes and reads. */
@NullMarked
package io.github.cacheclient.internal.codec.json;

import org.jspecify.annotations.NullMarked;
