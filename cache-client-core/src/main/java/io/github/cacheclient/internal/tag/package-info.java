/** Tags, their versions, and the header in which an entry carries them. */
@NullMarked
package io.github.cacheclient.internal.tag;

import org.jspecify.annotations.NullMarked;
