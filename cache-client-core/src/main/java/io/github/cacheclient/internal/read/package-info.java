/** The one read path, the writes beside it, and the doors onto both. */
@NullMarked
package io.github.cacheclient.internal.read;

import org.jspecify.annotations.NullMarked;
