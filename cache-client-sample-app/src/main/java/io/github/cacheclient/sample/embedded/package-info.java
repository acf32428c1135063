/** The Redis that the sample starts when none is configured. */
@NullMarked
package io.github.cacheclient.sample.embedded;

import org.jspecify.annotations.NullMarked;
