package io.github.cacheclient.boot.observe;

import io.github.cacheclient.CacheClientBuilder;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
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
        Observation observation = Observation.createNotStarted("cache.client.load", registry)
                .lowCardinalityKeyValue("cache", region)
                .start();
        Object result;
        Observation.Scope scope = observation.openScope();
        try (scope) {
            result = load.get();
        } catch (Throwable failure) {
            stop(observation, failure);
            throw failure;
        }
        if (result instanceof CompletionStage<?> stage) {
            stage.whenComplete((value, failure) -> stop(observation, failure));
        } else {
            stop(observation, null);
        }
        return result;
    }

    private static void stop(Observation observation, @Nullable Throwable failure) {
        if (failure != null) {
            Throwable cause = failure.getCause();
            observation.error(failure instanceof CompletionException && cause != null ? cause : failure);
        }
        observation.stop();
    }
}
