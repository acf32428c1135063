/** The in-memory tier that Redis invalidates. */
@NullMarked
package io.github.cacheclient.internal.local;

import org.jspecify.annotations.NullMarked;
