/** What the instances know of each other through Redis: who is there, what may have been lost, and who keeps local copies. */
@NullMarked
package io.github.cacheclient.internal.fleet;

import org.jspecify.annotations.NullMarked;
