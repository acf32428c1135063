package example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.SentinelGroup;
import io.github.cacheclient.testkit.Tls;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Each topology, with TLS and an ACL user, from nothing but Boot's own properties. */
@Tag("topologies")
class TopologiesTest {
    private static final String[] SECURED = Tls.serverArguments(
            "--requirepass",
            "for-the-test-kit",
            "--masterauth",
            "for-the-test-kit",
            "--user",
            "shop",
            "on",
            ">throwaway",
            "~*",
            "&*",
            "+@all");

    @Test
    void aStandaloneServerWithADatabaseNumber() {
        try (RedisServer redis = RedisServer.start(SECURED)) {
            runOn(redis, redis, "database=3");

            assertThat(redis.info("db3")).startsWith("keys=");
            assertThat(redis.info("db0")).isEmpty();
        }
    }

    @Test
    void sentinel() {
        try (SentinelGroup group = SentinelGroup.start(SECURED)) {
            runOn(
                    group.sentinel(),
                    group.master(),
                    "database=3",
                    "sentinel.master=" + SentinelGroup.MASTER_NAME,
                    "sentinel.nodes=" + group.sentinel().address());

            assertThat(group.master().info("db3")).startsWith("keys=");
        }
    }

    @Test
    void cluster() {
        try (RedisCluster cluster = RedisCluster.start(SECURED)) {
            runOn(
                    cluster.nodes().get(0),
                    cluster.masterOf("cache:hot:1"),
                    "cluster.nodes=" + String.join(",", cluster.addresses()));

            assertThat(cluster.masterOf("cache:shop:1").call("EXISTS", "cache:shop:1"))
                    .isEqualTo(1L);
        }
    }

    private static void runOn(RedisServer contact, RedisServer hotKeysMaster, String... redisProperties) {
        List<String> properties = new ArrayList<>(List.of(redisProperties));
        properties.addAll(List.of("username=shop", "password=throwaway", "ssl.bundle=redis"));
        properties.replaceAll(property -> "spring.data.redis." + property);
        properties.add("spring.ssl.bundle.pem.redis.truststore.certificate="
                + Tls.certificate().toURI());
        try (Running application = Running.start(ShopApplication.class, contact, properties.toArray(String[]::new))) {
            MainJob job = new MainJob(application);
            job.run();
            if (System.getProperty("driver") == null) {
                StringRedisTemplate template = application.bean(StringRedisTemplate.class);
                job.runOnTheLocalTier(hotKeysMaster::calls, () -> template.delete("cache:hot:1"));
            }
        }
    }
}
