package io.github.cacheclient.boot.observe;

import io.github.cacheclient.CacheClientBuilder;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Observes each load, once start-up has made the registry, which may itself depend on Redis. */
final class LoadObservations implements CacheClientBuilder.LoadObserver, SmartInitializingSingleton {
    private final ObjectProvider<ObservationRegistry> provider;
    private volatile ObservationRegistry registry = ObservationRegistry.NOOP;

    LoadObservations(ObjectProvider<ObservationRegistry> provider) {
        this.provider = provider;
    }

    @Override
    public void afterSingletonsInstantiated() {
        provider.ifUnique(found -> registry = found);
    }

    @Override
    public @Nullable Object observe(String region, Supplier<@Nullable Object> load) {
        return Observation.createNotStarted("cache.client.load", registry)
                .lowCardinalityKeyValue("cache", region)
                .observe(load);
    }
}
