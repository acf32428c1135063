/** The Bloom filter that all instances share. */
@NullMarked
package io.github.cacheclient.internal.filter;

import org.jspecify.annotations.NullMarked;
