/** The client's threads, its time, and the plumbing of futures. */
@NullMarked
package io.github.cacheclient.internal.concurrent;

import org.jspecify.annotations.NullMarked;
