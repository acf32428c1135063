package io.github.cacheclient.sample.shop;

/** A row of the shop_type table. */
record ShopType(long id, String name) {}
