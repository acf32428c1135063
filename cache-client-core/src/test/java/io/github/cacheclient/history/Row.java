package io.github.cacheclient.history;

/** What the checker caches: a row that says which version of it this is. */
public record Row(int id, long version) {}
