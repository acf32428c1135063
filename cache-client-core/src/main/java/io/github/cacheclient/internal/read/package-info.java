/** The one read path. */
@NullMarked
package io.github.cacheclient.internal.read;

import org.jspecify.annotations.NullMarked;
