package io.github.cacheclient.sample.drill;

/** A row of the drills' table. Each update raises its version, which is how a stale read is recognised. */
record Item(long id, long version) {}
