package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.OverridingClassLoader;
import org.springframework.core.ParameterizedTypeReference;

class ValuesTest extends OnRedis {
    record Order(long id, BigDecimal price, LocalDateTime placed, ZonedDateTime due, Instant paid) {}

    /** A user's own type that looks like an envelope. */
    record Ticket(String data, long expireTime) {}

    record Sample<V>(ParameterizedTypeReference<V> type, V value) {}

    record Holder(Object anything) {}

    private static List<Sample<?>> samples() {
        Shop shop = new Shop(1, "茶餐厅 \"x\" 🍜");
        LocalDateTime time = LocalDateTime.of(2024, 2, 29, 23, 59, 59, 123_456_789);
        ZonedDateTime zoned = time.atZone(ZoneId.of("Asia/Kathmandu"));
        return List.of(
                new Sample<>(
                        new ParameterizedTypeReference<List<Shop>>() {},
                        Stream.of(shop).toList()),
                new Sample<>(new ParameterizedTypeReference<List<Shop>>() {}, List.of()),
                new Sample<>(new ParameterizedTypeReference<Map<Long, Shop>>() {}, Map.of(1L, shop)),
                new Sample<>(
                        new ParameterizedTypeReference<Order>() {},
                        new Order(1, new BigDecimal("9.50"), time, zoned, zoned.toInstant())),
                new Sample<>(new ParameterizedTypeReference<List<Shop>>() {}, Collections.nCopies(200, shop)),
                new Sample<>(new ParameterizedTypeReference<Ticket>() {}, new Ticket("long expired", 1)),
                new Sample<>(
                        new ParameterizedTypeReference<Map<String, Long>>() {}, Map.of("data", 1L, "expireTime", 2L)));
    }

    @ParameterizedTest
    @EnumSource
    void aHitEqualsTheMissInBothTiersWhicheverStrategyReadsIt(Strategy writer) {
        DefaultCacheClient loading = client(DEFAULTS.withStrategy(writer));
        long id = 0;
        for (Sample<?> sample : samples()) {
            load(loading, id++, sample);
        }
        for (Strategy reader : Strategy.values()) {
            DefaultCacheClient reading = client(DEFAULTS.withStrategy(reader).withLocalTier());
            id = 0;
            for (Sample<?> sample : samples()) {
                assertHits(reading, id++, sample);
            }
        }
    }

    private static <V> void load(CacheClient client, long id, Sample<V> sample) {
        assertThat(client.region(SHOP, sample.type()).get(id, unused -> sample.value()))
                .isEqualTo(sample.value());
    }

    private static <V> void assertHits(DefaultCacheClient client, long id, Sample<V> sample) {
        Supplier<V> read = () -> client.region(SHOP, sample.type()).get(id, OnRedis::never);
        assertThat(read.get()).isEqualTo(sample.value());
        assertThat(fromLocalTier(client, read)).isEqualTo(sample.value());
    }

    @Test
    void whatSetStoresIsReadByItsDeclaredType() {
        DefaultCacheClient client = client();
        for (Sample<?> sample : samples()) {
            client.set(KEY, sample.value(), 1, MINUTES);
            assertThat(client.region(SHOP, sample.type()).get(1L, OnRedis::never))
                    .isEqualTo(sample.value());
            client.setWithLogicalExpire(KEY, sample.value(), 1, MINUTES);
            assertThat(client.region(SHOP, sample.type()).get(1L, OnRedis::never))
                    .isEqualTo(sample.value());
        }
    }

    @Test
    void aClassLoadedTwiceGetsItsOwnInstancesFromBothTiers() throws ClassNotFoundException {
        ClassLoader restarted = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String className) {
                return className.equals(Shop.class.getName());
            }
        };
        Class<?> reloaded = restarted.loadClass(Shop.class.getName());
        DefaultCacheClient client = client(DEFAULTS.withLocalTier());
        fromLocalTier(client, () -> shops(client).get(1L, db::load));
        Supplier<Object> read = () -> client.queryWithMutex(SHOP, 1L, reloaded, OnRedis::never);

        assertThat(read.get()).isInstanceOf(reloaded).isNotInstanceOf(Shop.class);
        assertThat(fromLocalTier(client, read)).isInstanceOf(reloaded).hasToString("shop 1 old []");
    }

    @Test
    void aBeanInAnObjectFieldCostsEachInstanceOneLoadAndThenHitsInBothTiers() {
        Holder holder = new Holder(new Shop(1, "old"));
        AtomicInteger loads = new AtomicInteger();
        List<DefaultCacheClient> clients = List.of(client(), client(DEFAULTS.withLocalTier()));
        Function<CacheClient, Holder> read = client -> client.queryWithMutex(SHOP, 1L, Holder.class, id -> {
            loads.incrementAndGet();
            return holder;
        });

        for (int round = 0; round < 3; round++) {
            clients.forEach(client -> assertThat(read.apply(client)).isEqualTo(holder));
        }

        assertThat(fromLocalTier(clients.get(1), () -> read.apply(clients.get(1))))
                .isEqualTo(holder);
        assertThat(loads).hasValue(2);
    }

    record Priced(long id, long price) {}

    @Test
    void twoTypesOnOneKeyEachGetTheirOwnValueInBothTiers() {
        DefaultCacheClient client = client(DEFAULTS.withLocalTier());
        fromLocalTier(client, () -> shops(client).get(1L, db::load));

        assertThat(client.queryWithMutex(SHOP, 1L, Priced.class, id -> new Priced(id, 1999)))
                .isEqualTo(new Priced(1, 1999));
        assertThat(shops(client).get(1L, db::load)).isEqualTo(new Shop(1, "old"));
    }

    @Test
    void instancesWithTwoVersionsOfAClassBothGetRightAnswersWithLoadsUnderTheCap() throws Exception {
        AtomicInteger loading = new AtomicInteger();
        AtomicInteger mostAtOnce = new AtomicInteger();
        List<Callable<Void>> callers = new ArrayList<>();
        for (Object own : List.of(new Shop(1, "old"), new Priced(1, 1999))) {
            CacheRegion<Long, Object> region = client(DEFAULTS.withMaxConcurrentLoads(1))
                    .region(SHOP, ParameterizedTypeReference.forType(own.getClass()));
            callers.addAll(Collections.nCopies(4, () -> {
                for (int i = 0; i < 50; i++) {
                    assertThat(region.get(1L, id -> {
                                mostAtOnce.accumulateAndGet(loading.incrementAndGet(), Math::max);
                                loading.decrementAndGet();
                                return own;
                            }))
                            .isEqualTo(own);
                }
                return null;
            }));
        }
        ExecutorService threads = Executors.newFixedThreadPool(callers.size());
        closing(threads::shutdownNow);

        for (Future<Void> caller : threads.invokeAll(callers)) {
            caller.get();
        }

        assertThat(mostAtOnce).hasValueBetween(1, 2);
    }

    @Test
    void inTextWithNoMarkAFieldThatTheClassNoLongerHasIsIgnored() {
        redis.call("SET", KEY, "{\"id\":1,\"removed\":{\"a\":[1]},\"name\":\"old\",\"tags\":[]}");

        assertThat(shops(client()).get(1L, OnRedis::never)).isEqualTo(new Shop(1, "old"));
    }

    @ParameterizedTest
    @EnumSource
    void whatCannotRoundTripFailsOnTheFirstCallAndLeavesNoLease(Strategy strategy) {
        DefaultCacheClient client = client();

        assertThatThrownBy(() -> query(client, strategy, 1, Holder.class, id -> new Holder(Stream.of("secret"))))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContainingAll("Holder", "anything")
                .hasMessageNotContaining("secret");

        assertThat(keys("*")).isEmpty();
        assertThat(state(client).activeLoads()).isZero();
    }

    @Test
    void aValueOverTheLimitIsRefusedAndTheOldOneEvicted() {
        DefaultCacheClient client = client();
        client.set(KEY, "small", 1, MINUTES);

        assertThatThrownBy(() -> client.set(KEY, "x".repeat(16 << 20), 1, MINUTES))
                .isInstanceOf(CacheValueException.class)
                .hasMessageContaining("16");
        assertThat(stored(KEY)).isNull();
    }
}
