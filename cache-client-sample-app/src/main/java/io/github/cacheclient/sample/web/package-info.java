/** What every endpoint shares: error answers, and the refusal of other sites. */
@NullMarked
package io.github.cacheclient.sample.web;

import org.jspecify.annotations.NullMarked;
