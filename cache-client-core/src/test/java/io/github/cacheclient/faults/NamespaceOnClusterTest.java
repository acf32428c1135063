package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisClusterConfiguration;

/** A namespace changes each key's slot, and the keys that one script touches must still share theirs. */
class NamespaceOnClusterTest extends FaultTest {
    @Test
    void sideKeysFiltersAndClearsWorkOnEveryMaster() {
        RedisCluster cluster = own(RedisCluster.start());
        App app = app(
                Driver.LETTUCE,
                new RedisClusterConfiguration(cluster.addresses()),
                with(
                        builder -> builder.namespace("staging:").interop(true),
                        RegionSettings.defaults().withBloom(new RegionSettings.Bloom(1_000))));
        eventually()
                .until(() ->
                        app.texts.rebuildFilter(() -> IntStream.range(0, 30).boxed()));
        IntStream.range(0, 30).forEach(id -> app.cache(id, "old"));

        app.texts.evict(0);
        app.texts.put(1, "put");

        assertThat(List.of(app.read(0, "new"), app.read(1, "new"), app.read(2, "new")))
                .containsExactly("new", "put", "old");
        assertThat(app.read(99, "not in the filter")).isNull();
        for (RedisServer master : cluster.nodes()) {
            assertThat((List<?>) master.call("KEYS", "*"))
                    .isNotEmpty()
                    .allMatch(key -> key.toString().startsWith("staging:"));
        }
        assertThat(app.texts.clear()).isEqualTo(30);
        assertThat(app.status().problems()).isEmpty();
    }
}
