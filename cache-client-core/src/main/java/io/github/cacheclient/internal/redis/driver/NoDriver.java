package io.github.cacheclient.internal.redis.driver;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The driver of a disabled client, which has no Redis. */
public final class NoDriver implements Driver {
    @Override
    public List<@Nullable Address> masters(boolean doubt) {
        return List.of();
    }

    @Override
    public Duration pollInterval() {
        return Duration.ofDays(1);
    }

    @Override
    public Connection connect(Address address) {
        throw new IllegalStateException("A disabled client connects to nothing");
    }

    @Override
    public void close() {}
}
