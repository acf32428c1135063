package io.github.cacheclient.sample.shop;

import java.math.BigDecimal;
import java.time.Instant;

/** A row of the shop table. It is cached as it is: no annotation or interface is needed. */
record Shop(long id, String name, long typeId, String address, BigDecimal averagePrice, Instant updatedAt) {}
