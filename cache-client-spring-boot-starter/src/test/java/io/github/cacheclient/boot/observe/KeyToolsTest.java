package io.github.cacheclient.boot.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.testkit.RedisServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyToolsTest {
    @Test
    void anotherProgramsKeyOfAnotherTypeIsBadInputAndNoOutage() {
        RedisServer.shared().call("HSET", "a-hash", "field", "value");

        Applications.on(RedisServer.shared()).run(context -> {
            var tools = context.getBean(CacheClient.class).extension().keyTools();
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> tools.describe("a-hash"))
                    .withMessageContaining("not a string");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> tools.evictKey("a-hash"))
                    .withMessageContaining("not a string");
        });
    }

    @Test
    void evictingATenantsKeyAddsItToThatTenantsFilterAndCountsInItsRegion() {
        Applications.on(RedisServer.shared())
                .withBean(KeyScope.class, () -> () -> "acme")
                .withPropertyValues(
                        "cache-client.regions.shop.key-prefix=filtered:",
                        "cache-client.regions.shop.bloom.expected-ids=100")
                .run(context -> {
                    CacheClient client = context.getBean(CacheClient.class);
                    CacheRegion<Integer, String> shops = client.region("filtered:", String.class);
                    shops.rebuildFilter(() -> Stream.of(1));
                    assertThat(shops.get(2, id -> "inserted by hand")).isNull();

                    client.extension().keyTools().evictKey("filtered:@acme:2");

                    assertThat(shops.get(2, id -> "inserted by hand")).isEqualTo("inserted by hand");
                    assertThat(shops.stats().count(Count.EVICTIONS)).isOne();
                });
    }
}
