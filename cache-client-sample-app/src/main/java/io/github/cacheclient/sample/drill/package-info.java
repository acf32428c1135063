/** The front page's drills, which provoke each cache failure and measure it. Nothing here is meant to be copied. */
@NullMarked
package io.github.cacheclient.sample.drill;

import org.jspecify.annotations.NullMarked;
