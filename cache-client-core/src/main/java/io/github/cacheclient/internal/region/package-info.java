/** Regions and their key prefixes, with their load permits and counts. */
@NullMarked
package io.github.cacheclient.internal.region;

import org.jspecify.annotations.NullMarked;
