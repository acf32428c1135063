package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import java.time.Duration;

/** One instance of an application that caches, with connections of its own. */
public interface Subject extends AutoCloseable {
    Duration TTL = Duration.ofMinutes(30);

    /** Opens the cache whose Redis keys are {@code prefix + id}. Called once for each API and prefix. */
    Cache open(Api api, String prefix, Shape shape);

    /** Opens the caches of the shop service. */
    default ShopCaches openShops(Api api, ShopRepository repository) {
        throw new UnsupportedOperationException("openShops");
    }

    @Override
    void close();
}
