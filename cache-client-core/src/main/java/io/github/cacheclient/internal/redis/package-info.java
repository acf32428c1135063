/** Keys, commands and their failures. */
@NullMarked
package io.github.cacheclient.internal.redis;

import org.jspecify.annotations.NullMarked;
