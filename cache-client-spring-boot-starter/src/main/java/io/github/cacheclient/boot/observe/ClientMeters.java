package io.github.cacheclient.boot.observe;

import io.github.cacheclient.extension.ClientExtension;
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
        state.extension().ifPresent(client -> bind(client, registry));
    }

    private void bind(ClientExtension client, MeterRegistry registry) {
        gauge(
                registry,
                "outage",
                "1 while a Redis node is out of reach",
                () -> state.status().outage() ? 1 : 0);
        gauge(
                registry,
                "pending.evictions",
                "Evictions waiting for Redis",
                () -> state.status().pendingEvictions());
        gauge(
                registry,
                "pending.clears",
                "Clears waiting for Redis",
                () -> state.status().pendingClears());
        client.onRegion(region -> new RegionMeters(region, state).bindTo(registry));
    }

    private static void gauge(MeterRegistry registry, String name, String description, Supplier<Number> value) {
        Gauge.builder(RegionMeters.OURS + name, value).description(description).register(registry);
    }
}
