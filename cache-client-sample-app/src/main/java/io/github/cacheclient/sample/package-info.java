/** The sample application. Copy from {@code shop}; the other packages only serve the demonstration. */
@NullMarked
package io.github.cacheclient.sample;

import org.jspecify.annotations.NullMarked;
