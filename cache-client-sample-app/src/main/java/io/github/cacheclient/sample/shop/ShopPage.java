package io.github.cacheclient.sample.shop;

import java.util.List;

/**
 * One page of a list of shops, cheapest first.
 *
 * @param total how many shops the whole list has
 */
record ShopPage(List<Shop> shops, long total) {}
