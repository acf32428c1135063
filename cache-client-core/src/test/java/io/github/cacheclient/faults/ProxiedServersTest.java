package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.faults.ClusterTest.Shop;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Twemproxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Several servers, or several slots, behind one host name. */
class ProxiedServersTest extends FaultTest {

    @ParameterizedTest
    @CsvSource({
        "LETTUCE,false,false",
        "LETTUCE,false,true",
        "JEDIS,false,false",
        "JEDIS,false,true",
        "LETTUCE,true,true"
    })
    void doesTheMainJobThroughTwemproxyAndRefusesToClear(Driver driver, boolean useTemplate, boolean interop) {
        assumeTrue(Twemproxy.isInstalled() || System.getenv("CI") != null, "nutcracker is not installed");
        List<RedisServer> shards = List.of(own(RedisServer.start()), own(RedisServer.start()));
        Twemproxy proxy = own(new Twemproxy(shards));
        RedisConnectionFactory factory = TwemproxyFactories.of(driver, proxy.port());
        assertThat(new StringRedisTemplate(factory).hasKey("the application's own"))
                .isFalse();
        // The local tier must find that it has no tracking without asking, since the proxy would hang up.
        App app = app(
                factory,
                with(
                        builder -> builder.interop(interop)
                                .useTemplate(useTemplate)
                                .lease(Duration.ofMinutes(1)),
                        MainJob.FILTERED.withLocalTier()));
        app.awaitUsing(
                key -> shards.stream()
                        .filter(shard -> shard.call("GET", key) != null)
                        .findAny()
                        .orElse(shards.get(0)),
                "");

        MainJob.run(app);

        assertThat(shards)
                .allSatisfy(shard ->
                        assertThat((List<?>) shard.call("KEYS", "shop:*")).isNotEmpty());
        assertThat(app.status().problems()).isEmpty();
        assertThatThrownBy(app.texts::clear)
                .isInstanceOf(CacheClientException.class)
                .hasMessageContaining("SCAN");
        assertThat(app.status().problems()).singleElement().asString().contains("SCAN", "clear fails");
        assertThat(app.status().pendingClears()).isZero();
        assertThat(app.client.region(App.PREFIX, Shop.class).get(1, id -> null)).isEqualTo(new Shop("second"));
    }

    @ParameterizedTest
    @EnumSource
    void doesTheMainJobOnAClusterThatIsConfiguredAsAPlainHost(Driver driver) {
        RedisServer redis = own(RedisServer.start("--cluster-enabled", "yes"));
        List<Object> addSlots = new ArrayList<>(List.of("CLUSTER", "ADDSLOTS"));
        IntStream.range(0, Key.SLOTS).forEach(addSlots::add);
        redis.call(addSlots.toArray());
        RedisCluster.awaitServing(redis);
        App app = app(driver, at(redis.port()), with(builder -> builder.interop(true), MainJob.FILTERED));
        app.awaitUsing(redis);

        MainJob.run(app);

        assertThat(app.texts.clear()).isEqualTo(42);
        assertThat(app.status().problems()).isEmpty();
    }
}
