package io.github.cacheclient.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.StringRedisSerializer;

class ReplaceablePartsTest extends OnRedis {
    @Test
    void leasesAndRebuildLocksGoThroughTheLockHelper() {
        List<String> events = new CopyOnWriteArrayList<>();
        LockHelper recording = new LockHelper() {
            @Override
            public CompletionStage<Boolean> tryLock(Lock lock) {
                events.add("lock " + lock.key());
                return lock.setIfAbsent();
            }

            @Override
            public CompletionStage<Boolean> renew(Lock lock) {
                events.add("renew " + lock.key());
                gate.open();
                return lock.expireIfOwned();
            }

            @Override
            public CompletionStage<Boolean> unlock(Lock lock) {
                events.add("unlock " + lock.key());
                return lock.deleteIfOwned();
            }
        };
        CacheRegion<Long, Shop> shops = shops(client(
                LOGICAL,
                builder -> builder.lockHelper(recording)
                        .lease(Duration.ofMillis(400))
                        .rebuildExecutor(Runnable::run)));
        start(() -> shops.get(1L, db.heldAt(gate))).awaitEnd();
        storeExpired(2);
        shops.get(2L, db::load);

        assertThat(events)
                .containsSubsequence(
                        "lock " + KEY,
                        "renew " + KEY,
                        "lock cache-client:lock:cache:shop:2",
                        "unlock cache-client:lock:cache:shop:2");
    }

    @Test
    void theJitterPolicyChoosesTheTtlButCannotRaiseIt() {
        shops(client(
                        DEFAULTS.withJitter(0.5),
                        builder -> builder.ttlJitter((ttl, share) -> Duration.ofSeconds((long) (200 * share)))))
                .get(1L, db::load);
        shops(client(DEFAULTS, builder -> builder.ttlJitter((ttl, share) -> ttl.multipliedBy(2))))
                .get(2L, db::load);

        assertThat(pttl(KEY)).isBetween(70_000L, 100_000L);
        assertThat(pttl(SHOP + 2)).isBetween(1_770_000L, 1_800_000L);
    }

    @ParameterizedTest
    @EnumSource
    void theCodecWritesAndReadsEveryValue(Strategy strategy) {
        CacheCodec asArray = new CacheCodec() {
            @Override
            @SuppressWarnings("unchecked")
            public <V> Binding<V> bind(Type type) {
                return (Binding<V>) new Binding<Shop>() {
                    @Override
                    public byte[] encode(Shop shop) {
                        return ("[" + shop.getId() + "]").getBytes(UTF_8);
                    }

                    @Override
                    public Shop decode(byte[] json, int offset, int length) {
                        return new Shop(Long.parseLong(new String(json, offset + 1, length - 2, UTF_8)), "decoded");
                    }
                };
            }
        };
        DefaultCacheClient client = client(DEFAULTS, builder -> builder.codec(asArray));
        query(client, strategy, 1, Shop.class, db::load);

        assertThat(stored(KEY)).contains("[1]");
        assertThat(query(client, strategy, 1, Shop.class, OnRedis::never)).isEqualTo(new Shop(1, "decoded"));
    }

    @Test
    void theClientLeavesAnExecutorThatItWasGivenOpen() {
        RebuildExecutor executor = closing(RebuildExecutor.bounded());
        client(LOGICAL, builder -> builder.rebuildExecutor(executor)).close();
        gate.open();
        executor.execute(gate::pass);

        until(() -> gate.arrivals() == 1);
    }

    @Test
    void theDefaultExecutorRejectsPastItsBounds() {
        RebuildExecutor executor = closing(RebuildExecutor.bounded());
        for (int i = 0; i < 1_010; i++) {
            executor.execute(gate::pass);
        }

        assertThatThrownBy(() -> executor.execute(gate::pass)).isInstanceOf(RejectedExecutionException.class);
        gate.open();
        gate.awaitArrivals(1_010);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyKeyGoesThroughTheTemplatesKeySerializer(boolean interop) {
        StringRedisTemplate template = template();
        template.setKeySerializer(new StringRedisSerializer() {
            @Override
            public byte[] serialize(String key) {
                return super.serialize("app:" + key);
            }
        });
        DefaultCacheClient client = client(
                template, DEFAULTS.withLocalTier().withBloom(new Bloom(100)), builder -> builder.interop(interop));
        CacheRegion<Long, Shop> shops = shops(client);
        assertThat(shops.rebuildFilter(() -> Stream.of(1L, 2L))).isTrue();
        fromLocalTier(client, () -> shops.get(1L, db::load));
        assertThat(shops.get(3L, OnRedis::never)).isNull();
        assertThat(keys("*")).contains("app:" + KEY).allMatch(key -> key.startsWith("app:"));

        db.rename(1, "new");
        assertThat(template.delete(KEY)).isTrue();
        until(() -> shops.get(1L, db::load).getName().equals("new"));

        Call<Shop> slow = start(() -> shops.get(2L, db.heldAt(gate)));
        gate.awaitArrivals(1);
        shops.clear();
        gate.open();
        slow.awaitEnd();
        assertThat(keys("app:" + SHOP + "*")).isEmpty();
    }
}
