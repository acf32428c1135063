package io.github.cacheclient.boot.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.testkit.RedisServer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.health.HealthContributorAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.health.HealthEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.MetricsAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.cache.CacheMetricsAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.metrics.redis.LettuceMetricsAutoConfiguration;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthEndpoint;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Configuration;

class ObservabilityTest {
    private static final String SHOP = "{cache=\"shop\",cache_manager=\"cacheClient\",name=\"shop\",";

    static ApplicationContextRunner on(RedisServer redis, String prefix) {
        return Applications.on(redis)
                .withClassLoader(new FilteredClassLoader("org.springframework.boot.health"))
                .withConfiguration(AutoConfigurations.of(
                        EndpointAutoConfiguration.class,
                        HealthContributorAutoConfiguration.class,
                        HealthEndpointAutoConfiguration.class,
                        MetricsAutoConfiguration.class,
                        CompositeMeterRegistryAutoConfiguration.class,
                        PrometheusMetricsExportAutoConfiguration.class,
                        CacheMetricsAutoConfiguration.class,
                        LettuceMetricsAutoConfiguration.class))
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=*",
                        "cache-client.regions.shop.key-prefix=" + prefix);
    }

    @Test
    void metersShareAPrometheusRegistryWithBootsAndTheirTagsStayBounded() {
        on(RedisServer.shared(), "metered:")
                .withUserConfiguration(Caching.class)
                .withPropertyValues("spring.cache.type=caffeine", "spring.cache.cache-names=boots")
                .run(context -> {
                    CacheClient client = context.getBean(CacheClient.class);
                    PrometheusMeterRegistry registry = context.getBean(PrometheusMeterRegistry.class);
                    int meters = registry.getMeters().size();
                    for (int id : new int[] {1, 1, 1, 2, 2}) {
                        client.queryWithMutex("metered:", id, String.class, it -> it == 1 ? "tea" : null);
                    }
                    IntStream.range(0, 20)
                            .forEach(n -> client.queryWithMutex("made:" + n + ":", 1, String.class, id -> ""));

                    assertThat(registry.getMeters()).hasSize(meters);
                    assertThat(registry.scrape())
                            .contains(
                                    "cache_gets_total{cache=\"boots\"",
                                    "cache_gets_total" + SHOP + "result=\"hit\",} 3.0",
                                    "cache_gets_total" + SHOP + "result=\"miss\",} 2.0",
                                    "cache_client_absences_total" + SHOP + "} 1.0",
                                    "cache_client_loads_seconds_count" + SHOP + "} 2.0",
                                    "cache_client_loads_seconds_count" + SHOP.replace("shop", "default") + "} 20.0",
                                    "cache_client_outage 0.0");
                });
    }

    @Test
    void theFilterAndTheLocalTierShowWithoutACallToRedisForEachScrape() {
        try (RedisServer redis = RedisServer.start()) {
            on(redis, "shop:")
                    .withPropertyValues(
                            "cache-client.regions.shop.bloom.expected-ids=10",
                            "cache-client.regions.shop.local.enabled=true")
                    .run(context -> {
                        var shops = context.getBean(CacheClient.class).<Integer, String>region("shop:", String.class);
                        PrometheusMeterRegistry registry = context.getBean(PrometheusMeterRegistry.class);
                        shops.rebuildFilter(() -> IntStream.range(0, 100).boxed());
                        shops.get(1, id -> "a secret");
                        await().until(() -> registry.scrape().contains("cache_client_local_serving" + SHOP + "} 1.0"));
                        long asked = redis.calls("bitcount");

                        IntStream.range(0, 50).forEach(n -> registry.scrape());
                        JsonNode report = new ObjectMapper()
                                .valueToTree(context.getBean(CacheClientEndpoint.class)
                                        .report());

                        assertThat(asked).isPositive();
                        assertThat(redis.calls("bitcount") - asked).isLessThan(5);
                        assertThat(registry.scrape())
                                .contains("cache_client_filter_state" + SHOP + "state=\"overfull\",} 1.0");
                        assertThat(report.at("/regions/shop/bloom/state").asText())
                                .isEqualTo("overfull");
                        assertThat(report.at("/regions/shop/bloom/fill").asDouble())
                                .isBetween(0.9, 1.0);
                        assertThat(report.at("/regions/shop/local/max-size").asLong())
                                .isEqualTo(32 << 20);
                        assertThat(report.at("/regions/shop/ttl").asText()).isEqualTo("PT30M");
                        assertThat(report.at("/regions/shop/counts/loads").asLong())
                                .isEqualTo(1);
                        assertThat(report.toString()).doesNotContain("secret");
                        String page = Files.readString(Path.of("../docs/operations.md"));
                        assertThat(registry.getMeters())
                                .map(meter -> meter.getId().getName())
                                .filteredOn(name -> name.startsWith("cache."))
                                .allSatisfy(name -> assertThat(page).contains("`" + name + "`"));
                    });
        }
    }

    @Test
    void anOutageDegradesTheCacheAndLeavesTheApplicationUp() {
        try (RedisServer redis = RedisServer.start()) {
            on(redis, "shop:").run(context -> {
                HealthEndpoint health = context.getBean(HealthEndpoint.class);
                CacheClient client = context.getBean(CacheClient.class);
                await().until(() ->
                        health.healthForPath("cacheClient").getStatus().equals(Status.UP));

                redis.kill();
                client.evict("shop:", 1);

                await().until(() ->
                        context.getBean(PrometheusMeterRegistry.class).scrape().contains("cache_client_outage 1.0"));
                Health ours = (Health) health.healthForPath("cacheClient");
                assertThat(ours.getStatus().getCode()).isEqualTo("DEGRADED");
                assertThat(ours.getDetails()).containsEntry("outage", true).containsEntry("pending-evictions", 1);
                assertThat(health.health().getStatus()).isEqualTo(Status.UP);

                redis.restart();
                await().until(() ->
                        health.healthForPath("cacheClient").getStatus().equals(Status.UP));
            });
        }
    }

    private static ObservationRegistry recordingInto(List<Observation.Context> stopped) {
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context observed) {
                return true;
            }

            @Override
            public void onStop(Observation.Context observed) {
                stopped.add(observed);
            }
        });
        return registry;
    }

    @Test
    void eachLoadAndNoHitIsObserved() {
        List<Observation.Context> stopped = new CopyOnWriteArrayList<>();
        ObservationRegistry registry = recordingInto(stopped);

        on(RedisServer.shared(), "observed:")
                .withBean(ObservationRegistry.class, () -> registry)
                .run(context -> {
                    var shops = context.getBean(CacheClient.class).<Integer, String>region("observed:", String.class);
                    assertThat(shops.get(
                                    1,
                                    id -> registry.getCurrentObservation()
                                            .getContext()
                                            .getName()))
                            .isEqualTo("cache.client.load");
                    shops.get(1, id -> "a hit");
                    assertThatIllegalStateException()
                            .isThrownBy(() -> shops.get(2, id -> {
                                throw new IllegalStateException();
                            }));

                    assertThat(stopped)
                            .extracting(observed ->
                                    observed.getLowCardinalityKeyValue("cache").getValue())
                            .containsExactly("shop", "shop");
                    assertThat(stopped.get(1).getError()).isInstanceOf(IllegalStateException.class);
                });
    }

    @Test
    void anAsynchronousLoadIsObservedUntilItsStageCompletes() {
        List<Observation.Context> stopped = new CopyOnWriteArrayList<>();
        ObservationRegistry registry = recordingInto(stopped);
        CompletableFuture<String> query = new CompletableFuture<>();

        on(RedisServer.shared(), "later:")
                .withBean(ObservationRegistry.class, () -> registry)
                .run(context -> {
                    var shops = context.getBean(CacheClient.class).<Integer, String>region("later:", String.class);
                    CompletableFuture<String> read = shops.async().get(1, id -> query);
                    await().until(() -> query.getNumberOfDependents() > 0);
                    assertThat(stopped).isEmpty();

                    query.completeExceptionally(new IllegalStateException());
                    await().until(() -> read.isDone() && !stopped.isEmpty());
                    assertThat(stopped)
                            .singleElement()
                            .extracting(Observation.Context::getError)
                            .isInstanceOf(IllegalStateException.class);
                });
    }

    @Test
    void aRegionThatIsMadeAfterStartUpGetsMeters() {
        on(RedisServer.shared(), "unused:").run(context -> {
            context.getBean(CacheClient.class)
                    .extension()
                    .region("late", "late::", String.class)
                    .get(1, id -> "tea");

            assertThat(context.getBean(PrometheusMeterRegistry.class).scrape())
                    .contains("cache_gets_total" + SHOP.replace("shop", "late") + "result=\"miss\",} 1.0");
        });
    }

    @Test
    void aDecoratedClientKeepsItsMeters() {
        on(RedisServer.shared(), "decorated:").withBean(Decorator.class).run(context -> {
            context.getBean(CacheClient.class).queryWithMutex("decorated:", 1, String.class, id -> "tea");

            assertThat(AopUtils.isJdkDynamicProxy(context.getBean(CacheClient.class)))
                    .isTrue();
            assertThat(context.getBean(PrometheusMeterRegistry.class).scrape())
                    .contains("cache_gets_total" + SHOP + "result=\"miss\",} 1.0");
        });
    }

    @Test
    void anApplicationsTestMayReplaceTheClientWithAStandIn() {
        CacheClient standIn = (CacheClient) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {CacheClient.class},
                (proxy, method, arguments) ->
                        method.getDeclaringClass() == Object.class ? method.invoke(this, arguments) : null);

        on(RedisServer.shared(), "unused:")
                .withBean(CacheClient.class, () -> standIn)
                .run(context -> assertThat(context.getBean(HealthEndpoint.class)
                                .healthForPath("cacheClient")
                                .getStatus())
                        .isEqualTo(Status.UNKNOWN));
    }

    static class Decorator implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof CacheClient ? new ProxyFactory(bean).getProxy() : bean;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    static class Caching {}
}
