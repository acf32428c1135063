/** Real Redis servers on loopback, and the faults that tests inflict on them. Needs Linux or macOS. */
@NullMarked
package io.github.cacheclient.testkit;

import org.jspecify.annotations.NullMarked;
