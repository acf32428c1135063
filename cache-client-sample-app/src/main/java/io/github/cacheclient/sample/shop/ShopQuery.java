package io.github.cacheclient.sample.shop;

import org.jspecify.annotations.Nullable;

/**
 * Which page of which list. It is the id of a cached page, so it holds everything that the SQL depends on.
 *
 * @param typeId the type of shop to list; null for all types
 * @param page counted from 1
 */
record ShopQuery(@Nullable Long typeId, int page, int size) {}
