/** Makes the client from the {@code cache-client} properties. Only the names of auto-configurations are API. */
@NullMarked
package io.github.cacheclient.boot;

import org.jspecify.annotations.NullMarked;
