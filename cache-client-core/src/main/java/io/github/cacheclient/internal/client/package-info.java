/** The API's implementations, and their assembly. */
@NullMarked
package io.github.cacheclient.internal.client;

import org.jspecify.annotations.NullMarked;
