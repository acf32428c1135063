/** What a transaction holds back, and its tie to Spring. */
@NullMarked
package io.github.cacheclient.internal.tx;

import org.jspecify.annotations.NullMarked;
