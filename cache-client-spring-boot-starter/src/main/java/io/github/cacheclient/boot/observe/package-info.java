/** Meters, observations, health and the Actuator endpoint, each present only with its library. */
@NullMarked
package io.github.cacheclient.boot.observe;

import org.jspecify.annotations.NullMarked;
