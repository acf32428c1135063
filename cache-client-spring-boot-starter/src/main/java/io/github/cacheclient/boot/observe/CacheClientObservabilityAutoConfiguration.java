package io.github.cacheclient.boot.observe;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.boot.CacheClientAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Provides meters, an observation of each load, health and endpoints, as far as the class path allows. */
@AutoConfiguration(after = CacheClientAutoConfiguration.class)
@ConditionalOnSingleCandidate(CacheClient.class)
public final class CacheClientObservabilityAutoConfiguration {
    private static final String HEALTH_BEAN = "cacheClientHealthIndicator";

    CacheClientObservabilityAutoConfiguration() {}

    @Bean
    ClientState cacheClientState(CacheClient client) {
        return new ClientState(client);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class Meters {
        /** Not a MeterBinder bean: the registry would then need the client, whose Lettuce needs the registry. */
        @Bean
        SmartInitializingSingleton cacheClientMeters(ClientState state, ObjectProvider<MeterRegistry> registry) {
            return () -> registry.ifUnique(new ClientMeters(state)::bindTo);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ObservationRegistry.class)
    static class Observations {
        @Bean
        @ConditionalOnMissingBean(CacheClientBuilder.LoadObserver.class)
        LoadObservations cacheClientLoadObserver(ObjectProvider<ObservationRegistry> registry) {
            return new LoadObservations(registry);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Endpoints {
        @Bean
        @ConditionalOnAvailableEndpoint
        CacheClientEndpoint cacheClientEndpoint(ClientState state) {
            return new CacheClientEndpoint(state);
        }

        /** It is never lazy, so that keys are sampled from the start and not from the operator's first request. */
        @Bean
        @Lazy(false)
        @Conditional(AdminAccessIsConfigured.class)
        @ConditionalOnAvailableEndpoint
        CacheClientAdminEndpoint cacheClientAdminEndpoint(ClientState state) {
            state.extension().ifPresent(client -> client.keyTools().startSampling());
            return new CacheClientAdminEndpoint(state);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthBeforeBoot4 {
        @Bean(HEALTH_BEAN)
        @ConditionalOnEnabledHealthIndicator("cache-client")
        @ConditionalOnMissingBean(name = HEALTH_BEAN)
        HealthIndicator indicator(ClientState state) {
            return () -> state.health((status, details) ->
                    Health.status(status).withDetails(details).build());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    static class HealthFromBoot4 {
        @Bean(HEALTH_BEAN)
        @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("cache-client")
        @ConditionalOnMissingBean(name = HEALTH_BEAN)
        org.springframework.boot.health.contributor.HealthIndicator indicator(ClientState state) {
            return () ->
                    state.health((status, details) -> org.springframework.boot.health.contributor.Health.status(status)
                            .withDetails(details)
                            .build());
        }
    }
}
