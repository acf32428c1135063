package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.Trap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What goes over the wire, and when, seen through a proxy that holds one message. */
class RoundTripsTest extends OnRedis {
    private final FaultProxy proxy = closing(FaultProxy.to(redis));

    private CacheRegion<Long, Shop> proxiedShops() {
        return shops(client(templateThrough(proxy), DEFAULTS, builder -> builder));
    }

    @Test
    void readsThatWaitTogetherGoOutTogether() {
        CacheRegion<Long, Shop> shops = proxiedShops();
        shops.warmUp(ids(1, 101), db::loadAll);
        redis.call("CONFIG", "RESETSTAT");
        Trap held = proxy.holdReply(KEY);
        start(() -> shops.get(1L, OnRedis::never));
        held.awaitSprung();
        List<Call<Shop>> calls = startEach(100, i -> shops.get(2L + i, OnRedis::never));
        until(() -> calls.stream().allMatch(Call::isParked));
        held.release();

        assertThat(Call.results(calls)).extracting(Shop::getId).isEqualTo(ids(2, 101));
        assertThat(redis.calls("get") + redis.calls("mget")).isBetween(2L, 25L);
    }

    @Test
    void aReadNeverJoinsACommandThatHasBeenSent() {
        CacheRegion<Long, Shop> shops = proxiedShops();
        shops.warmUp(List.of(1L), db::loadAll);
        Trap held = proxy.holdReply(KEY);
        Call<Shop> before = start(() -> shops.get(1L, db::load));
        held.awaitSprung();
        Invalidation.BARE_DEL.after(db, null);
        Call<Shop> after = start(() -> shops.get(1L, db::load));
        until(after::isParked);
        held.release();

        assertThat(before.result().getName()).isEqualTo("old");
        assertThat(after.result().getName()).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICT", "SET", "CLEAR"})
    void anInvalidationReturnsOnlyWhenRedisHasIt(Invalidation way) {
        DefaultCacheClient client = client(templateThrough(proxy), DEFAULTS, builder -> builder);
        shops(client).warmUp(List.of(1L), db::loadAll);
        Trap held = proxy.holdRequest(KEY);
        Call<String> contentOnReturn = start(() -> {
            way.after(db, client);
            return stored(KEY);
        });
        held.awaitSprung();
        until(() -> contentOnReturn.isParked() || contentOnReturn.isDone());
        held.release();

        assertThat(contentOnReturn.result()).isNotEqualTo(json(1, "old"));
    }
}
