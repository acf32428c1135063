package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest extends OnRedis {
    record Page(String city, int number) {}

    record Digest(Object bytes) {}

    private DefaultCacheClient client;

    @BeforeEach
    void startClient() {
        client = client();
    }

    private static void assertRefused(String naming, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(naming);
        assertThat(redis.calls("get") + redis.calls("mget") + redis.calls("getrange"))
                .isZero();
        assertThat(keys("*")).isEmpty();
    }

    @Test
    void aMissingPrefixOrKeyIsRefusedByName() {
        for (String prefix : Arrays.asList(null, "", " ")) {
            assertRefused("keyPrefix", () -> client.queryWithMutex(prefix, 1L, Shop.class, OnRedis::never));
            assertRefused("keyPrefix", () -> client.evict(prefix, 1L));
            assertRefused("keyPrefix", () -> client.region(prefix, Shop.class).clear());
            assertRefused("key is", () -> client.set(prefix, "value", 1, MINUTES));
        }
    }

    @Test
    void anIdWithoutStableTextIsRefusedByName() {
        CacheRegion<Object, Shop> region = client.region(SHOP, Shop.class);
        List<Object> bad = Arrays.asList(
                null,
                new long[] {1},
                new Object(),
                List.of(new Object()),
                Optional.of(new int[0]),
                new Digest(new byte[1]),
                "🍜".substring(1));
        for (Object id : bad) {
            assertRefused("id ", () -> client.queryWithPassThrough(SHOP, id, Shop.class, OnRedis::never));
            assertRefused("id ", () -> region.getAll(Arrays.asList(1L, id), OnRedis::never));
            assertRefused("id ", () -> region.warmUp(Arrays.asList(1L, id), OnRedis::never));
            assertRefused("id ", () -> region.put(id, new Shop()));
            assertRefused("id ", () -> region.evict(id));
        }
    }

    @Test
    void anIdWithStableTextIsThatText() {
        for (Object id :
                List.of(7, "a b\r\n*{x}", "茶🍜", new UUID(1, 2), Strategy.MUTEX, new Page("Oslo", 2), List.of(1, 2))) {
            client.queryWithMutex(SHOP, id, String.class, unused -> "row");
            assertThat(stored(SHOP + id)).isEqualTo("\"row\"");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE})
    void aTtlThatIsNotPositiveIsRefusedByName(long time) {
        assertRefused("time", () -> client.queryWithPassThrough(SHOP, 1L, Shop.class, OnRedis::never, time, SECONDS));
        assertRefused("time", () -> client.queryWithMutex(SHOP, 1L, Shop.class, OnRedis::never, time, SECONDS));
        assertRefused("time", () -> client.queryWithLogicalExpire(SHOP, 1L, Shop.class, OnRedis::never, time, SECONDS));
        assertRefused("time", () -> client.set(KEY, "value", time, SECONDS));
        assertRefused("time", () -> client.setWithLogicalExpire(KEY, "value", time, SECONDS));
    }

    @Test
    void theExtremesOfAPositiveTtlWork() {
        client.queryWithLogicalExpire(SHOP, 1L, Shop.class, db::load, Long.MAX_VALUE, DAYS);
        client.queryWithMutex(SHOP, 2L, Shop.class, db::load, 1, NANOSECONDS);

        assertThat(shops(client).get(1L, OnRedis::never)).isEqualTo(new Shop(1, "old"));
        assertThat(pttl(SHOP + 2)).isIn(-2L, 0L, 1L);
    }

    @Test
    void otherNullArgumentsAreRefusedByName() {
        assertRefused("type", () -> client.queryWithMutex(SHOP, 1L, null, OnRedis::never));
        assertRefused("dbFallback", () -> client.queryWithMutex(SHOP, 1L, Shop.class, null));
        assertRefused("unit", () -> client.set(KEY, "value", 1, null));
        assertRefused("loader", () -> shops(client).get(1L, null));
        assertRefused("ids", () -> shops(client).getAll(null, db::loadAll));
        assertRefused("ids", () -> shops(client).warmUp(null, db::loadAll));
    }

    @Test
    void aKeyMayHave4096BytesAndNoMore() {
        String longest = "x".repeat(4096 - SHOP.length());

        assertRefused("4096", () -> client.queryWithMutex(SHOP, longest + "x", String.class, OnRedis::never));
        assertRefused("4096", () -> client.set("茶".repeat(1366), "value", 1, MINUTES));
        assertThat(client.queryWithMutex(SHOP, longest, String.class, id -> "row"))
                .isEqualTo("row");
    }

    @Test
    void aSetThatIsRefusedItsValueEvictsTheOldOne() {
        client.set(KEY, "old", 1, MINUTES);

        assertThatThrownBy(() -> client.set(KEY, Stream.of(1), 1, MINUTES)).isInstanceOf(CacheValueException.class);
        assertThat(stored(KEY)).isNull();
    }

    @Test
    void aFilterPastTheLargestBitmapIsRefusedByName() {
        Duration day = Duration.ofDays(1);
        client(DEFAULTS.withBloom(new Bloom(100_000_000, 0.0001, day)));

        assertRefused("bloom.expected-ids", () -> client(DEFAULTS.withBloom(new Bloom(100_000_000, 0.00001, day))));
    }

    @Test
    void aClosedClientSaysSo() {
        CacheRegion<Long, Shop> shops = shops(client);
        client.close();

        assertThatIllegalStateException()
                .isThrownBy(() -> shops.get(1L, OnRedis::never))
                .withMessageContaining("closed");
        assertThatIllegalStateException().isThrownBy(() -> shops.evict(1L)).withMessageContaining("closed");
    }

    @Test
    void aPrefixThatOnlyResemblesARegionsIsPointedOutOnce() {
        CacheClient client = client();
        List<String> logs = logs();

        Stream.of("other:", SHOP, SHOP + "detail:", "shop").forEach(prefix -> client.region(prefix, Shop.class));

        assertThat(logs)
                .filteredOn(line -> line.contains("top-level settings"))
                .singleElement()
                .asString()
                .contains("'cache:shop:detail:'", "region shop");
    }
}
