/** Chooses the scenarios, starts the servers and the subjects' JVMs, and reports. */
@NullMarked
package io.github.cacheclient.benchmarks;

import org.jspecify.annotations.NullMarked;
