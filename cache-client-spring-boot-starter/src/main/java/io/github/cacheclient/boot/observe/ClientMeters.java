package io.github.cacheclient.boot.observe;

import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Supplier;

/** Registers the client's meters. They read counters that the client keeps anyway, so a call pays nothing for them. */
final class ClientMeters {
    private final ClientState state;

    ClientMeters(ClientState state) {
        this.state = state;
    }

    void bindTo(MeterRegistry registry) {
        state.client().ifPresent(client -> bind(client, registry));
    }

    private void bind(DefaultCacheClient client, MeterRegistry registry) {
        gauge(
                registry,
                "outage",
                "1 while a Redis node is out of reach",
                () -> client.status().outage() ? 1 : 0);
        gauge(
                registry,
                "pending.evictions",
                "Evictions waiting for Redis",
                () -> client.status().pendingEvictions());
        gauge(
                registry,
                "pending.clears",
                "Clears waiting for Redis",
                () -> client.status().pendingClears());
        client.regions().forEach(region -> new RegionMeters(region, state).bindTo(registry));
    }

    private static void gauge(MeterRegistry registry, String name, String description, Supplier<Number> value) {
        Gauge.builder(RegionMeters.OURS + name, value).description(description).register(registry);
    }
}
