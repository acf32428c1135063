/** What is measured: CacheClient and its peers, each behind the same small interface. */
@NullMarked
package io.github.cacheclient.benchmarks.subject;

import org.jspecify.annotations.NullMarked;
