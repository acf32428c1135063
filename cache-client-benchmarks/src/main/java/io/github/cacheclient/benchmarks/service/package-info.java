/** A shop service with HTTP in front and a database behind, which is the same whichever library caches for it. */
@NullMarked
package io.github.cacheclient.benchmarks.service;

import org.jspecify.annotations.NullMarked;
