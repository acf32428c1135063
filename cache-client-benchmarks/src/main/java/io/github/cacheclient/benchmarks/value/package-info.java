/** The values that are cached. */
@NullMarked
package io.github.cacheclient.benchmarks.value;

import org.jspecify.annotations.NullMarked;
