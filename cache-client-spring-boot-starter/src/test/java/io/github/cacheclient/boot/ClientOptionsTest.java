package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The settings that change which keys the client uses, what it writes in them, and how it gets there. */
class ClientOptionsTest {
    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContextRunner application = Applications.on(redis);

    record Shop(String name) {}

    record Unstorable(Thread owner) {}

    @Test
    void aDisabledClientNeedsNoConnectionFactoryAndStillRefusesWhatCouldNotBeCached() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(CacheClientAutoConfiguration.class))
                .withPropertyValues(
                        "cache-client.enabled=false",
                        "cache-client.regions.shop.key-prefix=shop:",
                        "cache-client.regions.shop.local.enabled=true")
                .run(context -> {
                    CacheClient client = context.getBean(CacheClient.class);
                    for (String row : List.of("first", "second")) {
                        assertThat(client.queryWithMutex("shop:", 1, String.class, id -> row))
                                .isEqualTo(row);
                    }
                    assertThatExceptionOfType(CacheValueException.class)
                            .isThrownBy(() -> client.queryWithMutex(
                                    "shop:", 2, Unstorable.class, id -> new Unstorable(Thread.currentThread())));
                });
    }

    @Test
    void aKeyHasTheNamespaceAndTheTenantUnlessItsRegionIsShared() {
        AtomicReference<String> tenant = new AtomicReference<>();
        application
                .withBean(KeyScope.class, () -> tenant::get)
                .withPropertyValues(
                        "cache-client.namespace=staging:",
                        "cache-client.regions.cities.key-prefix=city:",
                        "cache-client.regions.cities.scoped=false")
                .run(context -> {
                    CacheClient client = context.getBean(CacheClient.class);
                    for (String name : List.of("north", "south")) {
                        tenant.set(name);
                        assertThat(client.queryWithMutex("user:", 1, String.class, id -> name))
                                .isEqualTo(name);
                        assertThat(client.queryWithMutex("city:", 1, String.class, id -> name))
                                .isEqualTo("north");
                    }

                    assertThat(redis.call("EXISTS", "staging:user:@north:1", "staging:user:@south:1", "staging:city:1"))
                            .isEqualTo(3L);
                });
    }

    @Test
    void aRegionMayHaveAnotherFormatThanTheTopLevel() {
        application
                .withPropertyValues(
                        "cache-client.format=binary",
                        "cache-client.regions.readable.key-prefix=readable:",
                        "cache-client.regions.readable.format=json")
                .run(context -> {
                    for (String prefix : List.of("packed:", "readable:")) {
                        context.getBean(CacheClient.class).queryWithMutex(prefix, 1, Shop.class, id -> new Shop("tea"));
                    }

                    assertThat(redis.callOnceStored("GET", "packed:1"))
                            .asString()
                            .startsWith("!");
                    assertThat(redis.callOnceStored("GET", "readable:1"))
                            .asString()
                            .startsWith("{\"name\":\"tea\"}");
                });
    }

    @Test
    void regionsShareTheTopLevelsLocalTierUnlessTheyLeaveItOrHaveASize() {
        application
                .withPropertyValues(
                        "cache-client.local.enabled=true",
                        "cache-client.local.max-size=2MB",
                        "cache-client.regions.repeats.key-prefix=repeats:",
                        "cache-client.regions.repeats.local.enabled=true",
                        "cache-client.regions.sized.key-prefix=sized:",
                        "cache-client.regions.sized.local.max-size=1MB",
                        "cache-client.regions.off.key-prefix=off:",
                        "cache-client.regions.off.local.enabled=false")
                .run(context -> {
                    CacheClient client = context.getBean(CacheClient.class);
                    await().untilAsserted(() -> {
                        client.queryWithMutex("unnamed:", 1, Integer.class, id -> 7);

                        assertThat(client.extension().regions())
                                .extracting(
                                        RegionReport::name,
                                        region -> region.settings().localMaxBytes() >> 20,
                                        RegionReport::localSize)
                                .containsOnly(
                                        tuple("default", 2L, 1L),
                                        tuple("repeats", 2L, 1L),
                                        tuple("sized", 1L, 0L),
                                        tuple("off", 0L, 0L));
                    });
                });
    }

    @Test
    void useTemplateLeavesTheClientWithoutAConnectionForItsLocalTier() {
        application
                .withPropertyValues(
                        "cache-client.use-template=true",
                        "cache-client.regions.hot.key-prefix=templated:",
                        "cache-client.regions.hot.local.enabled=true")
                .run(context -> {
                    CacheClient client = context.getBean(CacheClient.class);
                    client.queryWithMutex("templated:", 1, Integer.class, id -> 7);

                    assertThat(client.queryWithMutex("templated:", 1, Integer.class, id -> 8))
                            .isEqualTo(7);
                    assertThat(client.extension().regions().get(0).localProblem())
                            .contains("Lettuce");
                });
    }
}
