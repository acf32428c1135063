package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.testkit.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Regions that only environment variables declare, which cannot spell a dash or a capital. */
class RegionVariablesTest {
    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContextRunner bridged = Applications.on(redis)
            .withPropertyValues("cache-client.spring-cache.enabled=true")
            .withBean(Catalogue.class);
    private final ApplicationContextRunner withVariable = bridged.withInitializer(context -> context.getEnvironment()
            .getPropertySources()
            .addFirst(new SystemEnvironmentPropertySource(
                    "test-systemEnvironment", Map.of("CACHECLIENT_REGIONS_SHOPTYPE_TTL", "100s"))));

    @Test
    void aVariableReachesTheCacheWithTheDashedName() {
        withVariable.withPropertyValues("spring.cache.redis.time-to-live=1h").run(context -> {
            context.getBean(Catalogue.class).type(1);

            assertThat((Long) redis.callOnceStored("TTL", "shop-type::1")).isBetween(1L, 100L);
        });
    }

    @Test
    void aVariableThatCouldMeanTwoCachesIsRefused() {
        withVariable
                .withPropertyValues("spring.cache.cache-names=shopType")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("[shop-type, shopType]"));
    }

    @Test
    void aRegionInAFileKeepsItsName() {
        bridged.withPropertyValues("cache-client.regions.shoptype.key-prefix=other:")
                .run(context -> assertThat(
                                context.getBean(CacheClient.class).extension().regions())
                        .extracting(RegionReport::name, RegionReport::keyPrefix)
                        .contains(tuple("shoptype", "other:")));
    }

    public static class Catalogue {
        @Cacheable("shop-type")
        public String type(int id) {
            return "tea";
        }
    }
}
