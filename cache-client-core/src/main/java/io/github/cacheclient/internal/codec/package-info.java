/** What the codecs share: how a class is taken apart, the checks that a write passes, and the copier. */
@NullMarked
package io.github.cacheclient.internal.codec;

import org.jspecify.annotations.NullMarked;
