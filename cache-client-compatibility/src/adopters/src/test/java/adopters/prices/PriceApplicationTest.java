package adopters.prices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import adopters.BridgeOffAndOn;
import adopters.Running;
import adopters.prices.PriceApplication.Price;
import adopters.prices.PriceApplication.Prices;
import io.github.cacheclient.testkit.RedisServer;
import java.math.BigDecimal;
import org.junit.jupiter.api.AfterEach;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

class PriceApplicationTest {
    private static final Price CHEAP = new Price(1, new BigDecimal("1.50"));
    private static final Price DEAR = new Price(1, new BigDecimal("99.00"));

    private final RedisServer redis = RedisServer.start();

    @AfterEach
    void stop() {
        redis.close();
    }

    private Running start(String environment, boolean bridge) {
        return Running.start(
                PriceApplication.class,
                redis,
                bridge,
                Running.NO_DATABASE,
                "spring.cache.redis.key-prefix=" + environment + ":",
                "spring.cache.redis.time-to-live=100s",
                "spring.cache.redis.cache-null-values=false");
    }

    @BridgeOffAndOn
    void twoEnvironmentsOnOneRedisKeepTheirPrefixesAndTtls(boolean bridge) {
        try (Running staging = start("staging", bridge);
                Running live = start("live", bridge)) {
            Prices staged = staging.bean(Prices.class);
            Prices published = live.bean(Prices.class);
            staged.insert(CHEAP);
            published.insert(DEAR);

            assertThat(staged.find(1)).isEqualTo(CHEAP);
            assertThat(staging.awaitKey("staging:price::1")).isBetween(50L, 100L);
            assertThat(published.find(1)).isEqualTo(DEAR);
            assertThat(staged.find(1)).isEqualTo(CHEAP);
            assertThat(staged.queries()).isEqualTo(1);
            staged.rate("EUR");
            assertThat(staging.awaitKey("rate::EUR")).isBetween(3_000L, 3_600L);

            live.awaitKey("live:price::1");
            staged.removeAll();
            staging.awaitNoKey("staging:price::1");
            assertThat(staged.find(1)).isNull();
            staged.insert(CHEAP);
            assertThat(staged.find(1)).as("the absence was not cached").isEqualTo(CHEAP);
            assertThat(published.find(1)).isEqualTo(DEAR);
            assertThat(published.queries()).isEqualTo(1);
            staging.assertTheClientServedHitsOnlyUnderTheBridge();
        }
    }

    @BridgeOffAndOn
    void codeAndAnnotationsShareOneCache(boolean bridge) {
        try (Running application = start("live", bridge)) {
            Prices prices = application.bean(Prices.class);
            Cache cache = application.bean(CacheManager.class).getCache("price");
            assertThat(cache.get(1L)).isNull();

            prices.save(CHEAP);
            application.awaitKey("live:price::1");
            assertThat(cache.get(1L).get()).isEqualTo(CHEAP);
            assertThat(cache.get(1L, Price.class)).isEqualTo(CHEAP);
            assertThat(cache.putIfAbsent(1L, DEAR).get()).isEqualTo(CHEAP);

            cache.put(1L, DEAR);
            await().until(() -> DEAR.equals(prices.find(1)));
            assertThat(prices.queries()).isZero();

            cache.evict(1L);
            application.awaitNoKey("live:price::1");
            assertThat(cache.get(1L, () -> CHEAP)).isEqualTo(CHEAP);
            application.assertTheClientServedHitsOnlyUnderTheBridge();
        }
    }
}
