package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.extension.FilterStatus.State;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClearTest extends OnRedis {
    @Test
    void itRemovesEveryKeyOfTheRegionByScanning() {
        CacheRegion<Long, Shop> shops = shops(client());
        shops.warmUp(ids(-9, 2_490), db::loadAll);
        redis.call("MSET", "cache:shop", "a neighbour", "cache:shops:1", "a neighbour", "x" + KEY, "a neighbour");
        redis.call("HSET", SHOP + "geo", "owner", "somebody");

        assertThat(shops.clear()).isEqualTo(2_500);
        assertThat(redis.calls("keys")).isZero();
        assertThat(keys("*")).containsExactlyInAnyOrder("cache:shop", "cache:shops:1", "x" + KEY, SHOP + "geo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "a?:", "[ab]c:", "a\\c:", "茶:"})
    void itTakesThePrefixLiterally(String prefix) {
        redis.call("MSET", "ac:1", "a neighbour", prefix + 1, "1");

        assertThat(client().region(prefix, Integer.class).clear()).isOne();
        assertThat(keys("*")).containsExactly("ac:1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itSparesConfiguredRegionsNestedUnderItWhateverTheInstanceHasRead(boolean interop) {
        DefaultCacheClient client =
                client(DEFAULTS, builder -> builder.interop(interop).region("type", SHOP + "type:", DEFAULTS));
        for (String prefix : List.of(SHOP, SHOP + "type:", SHOP + "used:")) {
            client.queryWithMutex(prefix, 1L, Shop.class, db::load);
        }

        assertThat(shops(client).clear()).isEqualTo(2);
        assertThat(keys("*")).containsExactly(SHOP + "type:1");
    }

    @Test
    void itSparesTheRegionsFilter() {
        DefaultCacheClient client = client(DEFAULTS.withBloom(new Bloom(100)));
        shops(client).rebuildFilter(() -> Stream.of(1L));
        shops(client).clear();

        assertThat(state(client).filterStatus().state()).isEqualTo(State.ACTIVE);
    }
}
