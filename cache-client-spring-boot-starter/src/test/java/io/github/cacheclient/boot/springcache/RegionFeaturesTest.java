package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.testkit.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** A region's {@code stale-if-error} and {@code tags}, as annotated methods meet them. */
class RegionFeaturesTest {
    private static RedisServer redis;
    private static AnnotationConfigApplicationContext application;
    private static Catalogue catalogue;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        application = Applications.start(
                redis,
                List.of(Catalogue.class),
                "cache-client.spring-cache.enabled=true",
                "cache-client.regions.rate.ttl=20ms",
                "cache-client.regions.rate.stale-if-error=10m",
                "cache-client.regions.page.tags=shops");
        catalogue = application.getBean(Catalogue.class);
    }

    @AfterAll
    static void stop() {
        application.close();
        redis.close();
    }

    private static String rate(boolean sync, Callable<String> source) throws Exception {
        return sync ? catalogue.rateSync(1, source) : catalogue.rate(2, source);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExpiredValueStandsInForAFailingMethodUntilItIsEvicted(boolean sync) throws Exception {
        IOException down = new IOException("the source is down");
        AtomicInteger failures = new AtomicInteger();
        Callable<String> failing = () -> {
            failures.incrementAndGet();
            throw down;
        };
        rate(sync, () -> "first");
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> rate(sync, () -> "second").equals("second"));

        await().pollInterval(Duration.ofMillis(10)).until(() -> {
            assertThat(rate(sync, failing)).isEqualTo("second");
            return failures.get() > 0;
        });
        for (int call = 0; call < 100; call++) {
            assertThat(rate(sync, failing)).isEqualTo("second");
        }
        assertThat(failures.get()).isLessThan(20);

        catalogue.forgetRate(sync ? 1 : 2);
        assertThatThrownBy(() -> rate(sync, failing)).isSameAs(down);
    }

    @Test
    void evictingAllEntriesOfATaggedRegionIsOneWriteAndItsTagDoesTheSame() {
        for (int number = 0; number < 10; number++) {
            catalogue.page(number, "old");
        }
        assertThat(catalogue.page(1, "not loaded")).isEqualTo("old");
        long scans = redis.calls("scan");
        long keys = ((List<?>) redis.call("KEYS", "*")).size();

        catalogue.forgetPages();

        assertThat(redis.calls("scan")).isEqualTo(scans);
        assertThat((List<?>) redis.call("KEYS", "*")).hasSize((int) keys - 1);
        assertThat(catalogue.page(1, "new")).isEqualTo("new");

        application.getBean(CacheClient.class).evictTag("shops");
        assertThat(catalogue.page(1, "newer")).isEqualTo("newer");
    }

    static class Catalogue {
        @Cacheable(cacheNames = "rate", key = "#id")
        public String rate(long id, Callable<String> source) throws Exception {
            return source.call();
        }

        @Cacheable(cacheNames = "rate", key = "#id", sync = true)
        public String rateSync(long id, Callable<String> source) throws Exception {
            return source.call();
        }

        @CacheEvict("rate")
        public void forgetRate(long id) {}

        @Cacheable(cacheNames = "page", key = "#number")
        public String page(int number, String rows) {
            return rows;
        }

        @CacheEvict(cacheNames = "page", allEntries = true)
        public void forgetPages() {}
    }
}
