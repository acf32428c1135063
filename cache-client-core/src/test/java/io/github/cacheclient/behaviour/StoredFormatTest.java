package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cn.hutool.json.JSONUtil;
import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is in Redis, byte for byte. Instances of different versions share it, so a change here breaks a deploy. */
class StoredFormatTest extends OnRedis {
    private static final String OLD = "{\"id\":1,\"name\":\"old\",\"tags\":[]}";
    private static final RegionSettings EXACT = DEFAULTS.withJitter(0);

    private static void assertTtl(String key, Duration ttl) {
        assertThat(pttl(key)).isBetween(ttl.minus(PATIENCE).toMillis(), ttl.toMillis());
    }

    @ParameterizedTest
    @EnumSource(names = {"PASS_THROUGH", "MUTEX"})
    void aValueIsItsJsonUnderPrefixPlusId(Strategy strategy) {
        query(client(EXACT), strategy, 1, Shop.class, db::load);

        assertThat(keys("*")).containsExactly("cache:shop:1");
        assertThat(stored(KEY).stripTrailing()).isEqualTo(OLD);
        assertTtl(KEY, Duration.ofMinutes(30));
    }

    @ParameterizedTest
    @EnumSource
    void absenceIsTheEmptyString(Strategy strategy) {
        query(client(EXACT), strategy, -1, Shop.class, db::load);

        assertThat(stored(SHOP + -1)).isEmpty();
        assertTtl(SHOP + -1, Duration.ofMinutes(2));
    }

    @Test
    void aLogicalValueIsAnEnvelopeThatRedisKeepsUntilMaxStale() {
        DefaultCacheClient client = client(EXACT);
        long before = System.currentTimeMillis();
        client.queryWithLogicalExpire(SHOP, 1L, Shop.class, db::load, 10, MINUTES);
        client.setWithLogicalExpire(SHOP + 2, new Shop(1, "old"), 10, MINUTES);

        for (String key : List.of(KEY, SHOP + 2)) {
            assertThat(stored(key).stripTrailing().replaceAll("\\d{13}", "T"))
                    .isEqualTo("{\"data\":" + OLD + ",\"expireTime\":T}");
            assertThat(JSONUtil.parseObj(stored(key)).getLong("expireTime") - 600_000)
                    .isBetween(before, System.currentTimeMillis());
            assertTtl(key, Duration.ofMinutes(70));
        }
    }

    @Test
    void anEnvelopeWithUnlimitedMaxStaleHasNoTtl() {
        shops(client(LOGICAL.withMaxStale(RegionSettings.UNLIMITED))).get(1L, db::load);

        assertThat(pttl(KEY)).isEqualTo(-1);
    }

    @Test
    void aLeaseIsAUniqueTokenInTheValuesKeyWithATtl() {
        DefaultCacheClient client = client();
        startHeldLoad(client, gate);
        start(() -> shops(client).get(2L, db.heldAt(gate)));
        gate.awaitArrivals(2);

        assertThat(keys("*")).containsExactlyInAnyOrder(KEY, SHOP + 2);
        assertThat(stored(KEY)).matches("!lease:[0-9a-f]{24}:\\d+").isNotEqualTo(stored(SHOP + 2));
        assertTtl(KEY, Duration.ofMinutes(1));
    }

    @Test
    void underInteropTheLeaseIsInASideKeyAndAnEnvelopeHasNoTtl() {
        Call<Shop> load = startHeldLoad(client(LOGICAL, builder -> builder.interop(true)), gate);
        assertThat(keys("*")).containsExactly("cache-client:{15zv}:lease:cache:shop:1");
        assertThat(stored(keys("*").get(0))).startsWith("!lease:");
        gate.open();
        load.awaitEnd();

        assertThat(keys("*")).containsExactly(KEY);
        assertThat(JSONUtil.parseObj(stored(KEY)).get("data", Shop.class)).isEqualTo(new Shop(1, "old"));
        assertThat(pttl(KEY)).isEqualTo(-1);
    }

    @Test
    void aFilterIsAHeaderAndBitsOutsideThePrefix() {
        RegionSettings settings = DEFAULTS.withBloom(new Bloom(10, 0.01, Duration.ofHours(1)));
        shops(client(settings)).rebuildFilter(() -> Stream.of(1L, 2L, 3L));

        String key = "cache-client:{11jg}:filter:cache:shop:";
        assertThat(keys("*")).containsExactly(key);
        assertThat((String) redis.call("GETRANGE", key, 0, 127))
                .matches("bloom1 96 7 {21}" + redis.info("run_id") + "\\d{16}[0-9a-f-]{36} {4}");
        assertThat(redis.call("BITFIELD", key, "GET", "u32", 1024, "GET", "u32", 1056, "GET", "u32", 1088))
                .isEqualTo(List.of(939524768L, 2319921L, 134267904L));
        assertTtl(key, Duration.ofHours(1));
    }

    @ParameterizedTest
    @EnumSource
    void everyStrategyReadsEveryFormat(Strategy strategy) {
        DefaultCacheClient client = client();
        String future = "\"expireTime\":" + (System.currentTimeMillis() + 600_000);
        for (String content :
                List.of(OLD, "{\"data\":" + OLD + "," + future + "}", "{" + future + ",\"data\":" + OLD + "}")) {
            redis.call("SET", KEY, content);
            assertThat(query(client, strategy, 1, Shop.class, OnRedis::never)).isEqualTo(new Shop(1, "old"));
        }
        for (String content : List.of("", "{" + future + "}")) {
            redis.call("SET", KEY, content);
            assertThat(query(client, strategy, 1, Shop.class, OnRedis::never)).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PASS_THROUGH", "MUTEX"})
    void onlyLogicalExpiryServesAnExpiredEnvelope(Strategy strategy) {
        storeExpired(1);

        assertThat(query(client(), strategy, 1, Shop.class, db::load).getName()).isEqualTo("old");
        assertThat(stored(KEY).stripTrailing()).isEqualTo(OLD);
    }

    @ParameterizedTest
    @EnumSource
    void undecodableTextIsACountedLoggedMissThatTheLoadReplaces(Strategy strategy) {
        DefaultCacheClient client = client();
        List<String> logs = logs();
        redis.call("SET", KEY, "{\"id\":\"a secret\"}");

        assertThat(query(client, strategy, 1, Shop.class, db::load)).isEqualTo(new Shop(1, "old"));
        assertThat(query(client, strategy, 1, Shop.class, OnRedis::never)).isEqualTo(new Shop(1, "old"));
        assertThat(count(Count.UNDECODABLE, client)).isOne();
        assertThat(logs).singleElement().asString().contains(KEY).doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyOfAnotherTypeIsNamedAndLeftAlone(boolean interop) {
        DefaultCacheClient client = client(DEFAULTS, builder -> builder.interop(interop));
        redis.call("HSET", KEY, "owner", "somebody");
        List<ThrowingCallable> calls = List.of(
                () -> client.queryWithPassThrough(SHOP, 1L, Shop.class, OnRedis::never),
                () -> client.queryWithMutex(SHOP, 1L, Shop.class, OnRedis::never),
                () -> client.queryWithLogicalExpire(SHOP, 1L, Shop.class, OnRedis::never),
                () -> shops(client).getAll(ids(1, 3), db::loadAll),
                () -> client.set(KEY, "a value", 1, MINUTES),
                () -> client.evict(SHOP, 1L));

        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isExactlyInstanceOf(CacheClientException.class)
                        .hasMessageContaining(KEY));
        assertThat(redis.call("HGET", KEY, "owner")).isEqualTo("somebody");
        assertThat(client.status().problems()).isEmpty();
        assertThat(client.status().pendingEvictions()).isZero();
    }

    @Test
    void keysLoadedTogetherExpireApart() {
        shops(client()).getAll(ids(1, 10_000), db::loadAll);
        List<?> ttls = (List<?>) redis.call(
                "EVAL",
                "local t = {} for i = 1, 10000 do t[i] = redis.call('PTTL', ARGV[1] .. i) end return t",
                0,
                SHOP);

        Map<Long, Long> perSecond =
                ttls.stream().collect(Collectors.groupingBy(ttl -> (Long) ttl / 1000, Collectors.counting()));
        // 56 a second on average, so more than 100 comes by chance once in 100,000 runs.
        assertThat(Collections.max(perSecond.values())).isLessThanOrEqualTo(100);
        assertThat(perSecond.keySet()).allMatch(second -> second >= 1620 - PATIENCE.toSeconds() && second <= 1800);
    }
}
