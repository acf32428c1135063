package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.driver.Address;
import io.github.cacheclient.internal.redis.driver.Driver;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every node of one client shares.
 *
 * @param invalidations who wants to hear of changed keys; null if nobody does
 * @param canaryPrefix the start of this client's canary and scratch keys
 * @param canary a key under that prefix on the given master
 */
record NodeContext(
        Driver driver,
        Threads threads,
        ReplyTimeout replies,
        Duration timeout,
        Duration connectTimeout,
        @Nullable Invalidations invalidations,
        Key canaryPrefix,
        Function<Address, Key> canary,
        LocalTierKeys localTierKeys,
        Supplier<MasterReports> reports) {}
