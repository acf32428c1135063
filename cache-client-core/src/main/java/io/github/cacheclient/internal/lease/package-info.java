/** Tokens, leases, and the loads that callers share. */
@NullMarked
package io.github.cacheclient.internal.lease;

import org.jspecify.annotations.NullMarked;
