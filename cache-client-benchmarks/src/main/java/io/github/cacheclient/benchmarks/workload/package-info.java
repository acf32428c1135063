/** What a subject's JVM does in a turn, and how its answers are checked. */
@NullMarked
package io.github.cacheclient.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
