/** Meters, observations, health and the Actuator endpoints, each present only with its library. */
@NullMarked
package io.github.cacheclient.boot.observe;

import org.jspecify.annotations.NullMarked;
