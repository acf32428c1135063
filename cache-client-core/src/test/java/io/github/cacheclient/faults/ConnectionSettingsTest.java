package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.SentinelGroup;
import io.github.cacheclient.testkit.Tls;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.SslOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration.WithAuthentication;
import org.springframework.data.redis.connection.RedisConfiguration.WithDatabaseIndex;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;

/** The client's own connections honour the application's Redis settings, except those that would break a promise. */
class ConnectionSettingsTest extends FaultTest {

    @ParameterizedTest
    @EnumSource
    void usesTheAclUserTlsAndDatabaseNumber(Topology topology) {
        Deployment redis = own(Deployment.start(
                topology, Tls.serverArguments("--requirepass", "admin-secret", "--masterauth", "admin-secret")));
        redis.dataServers.forEach(server -> server.call("ACL", "SETUSER", "shop", "on", ">secret", "~*", "+@all"));
        RedisConfiguration server = redis.configuration();
        ((WithAuthentication) server).setUsername("shop");
        ((WithAuthentication) server).setPassword("secret");
        int database = topology == Topology.CLUSTER ? 0 : 3;
        if (server instanceof WithDatabaseIndex numbered) {
            numbered.setDatabase(database);
        }
        SslOptions trust = SslOptions.builder().trustManager(Tls.certificate()).build();
        ClientOptions.Builder options =
                topology == Topology.CLUSTER ? ClusterClientOptions.builder() : ClientOptions.builder();
        LettuceClientConfigurationBuilder settings = Driver.lettuceSettings()
                .clientOptions(options.sslOptions(trust).build())
                .useSsl()
                .and();
        App app = app(
                Driver.lettuce(server, settings),
                with(PATIENT, RegionSettings.defaults().withLocalTier()));

        app.cacheLocally(1, "row");

        RedisServer master = redis.masterOf(1);
        assertThat(master.call(
                        "EVAL",
                        "redis.call('SELECT', ARGV[1]) return redis.call('GET', KEYS[1])",
                        1,
                        "shop:1",
                        database))
                .asString()
                .startsWith("\"row\"");
        assertThat(master.call("CLIENT", "LIST")).asString().contains("user=shop");
    }

    @Test
    void usesTheSentinelsOwnPassword() {
        var group = own(SentinelGroup.start());
        Deployment redis = Deployment.of(group);
        RedisServer master = group.master();
        RedisSentinelConfiguration server = (RedisSentinelConfiguration) redis.configuration();
        server.setSentinelPassword("sentinel-secret");
        group.sentinel().call("ACL", "SETUSER", "default", ">sentinel-secret");

        app(Driver.LETTUCE, server, PATIENT).cache(1, "row");

        assertThat(String.valueOf(master.call("GET", "shop:1")).strip()).isEqualTo("\"row\"");
    }

    @ParameterizedTest
    @EnumSource(names = {"SENTINEL", "CLUSTER"})
    void readsFromTheMasterEvenIfTheApplicationPrefersReplicas(Topology topology) {
        Deployment redis = own(Deployment.start(topology));
        App app = app(
                Driver.lettuce(redis.configuration(), Driver.lettuceSettings().readFrom(ReadFrom.REPLICA)), PATIENT);
        app.cache(1, "old");
        redis.loseWritesFromNow(1);

        redis.onKey("DEL", 1);

        assertThat(app.read(1, "new")).isEqualTo("new");
        assertThat(app.read(1, "not cached")).isEqualTo("new");
    }

    @Test
    void worksForAUserWithoutTheDangerousCommands() {
        Deployment redis = own(Deployment.start(Topology.STANDALONE));
        redis.masterOf(1).call("ACL", "SETUSER", "shop", "on", ">secret", "~*", "+@all", "-@dangerous");
        RedisStandaloneConfiguration server = (RedisStandaloneConfiguration) redis.configuration();
        server.setUsername("shop");
        server.setPassword("secret");
        App app = app(Driver.LETTUCE, server, PATIENT);
        app.cache(1, "old");
        app.texts.put(2, "put");
        assertThat(app.read(2, "loaded")).isEqualTo("put");

        assertThat(app.texts.clear()).isEqualTo(2);

        assertThat(app.status().problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"LETTUCE,not-the-secret", "LETTUCE,", "JEDIS,not-the-secret", "JEDIS,"})
    void reportsAWrongOrMissingPasswordAsThatAndStillAnswers(Driver driver, String password) {
        RedisServer redis = own(RedisServer.start("--requirepass", "secret"));
        RedisStandaloneConfiguration server = at(redis.port());
        server.setPassword(password);
        List<String> log = logAbout(redis.port());

        App app = app(driver, server, PATIENT);

        app.awaitOutage();
        assertThat(app.read(1, "row")).isEqualTo("row");
        eventually()
                .untilAsserted(() -> assertThat(app.status().problems())
                        .singleElement()
                        .asString()
                        .contains("password is wrong")
                        .doesNotContain("secret"));
        if (driver == Driver.LETTUCE) {
            eventually().until(() -> log.stream().anyMatch(line -> line.matches("ERROR .*password is wrong.*")));
        }
    }

    @Test
    void keepsThePasswordOutOfTheReportOfAnUnknownHandshake() {
        RedisServer redis = own(RedisServer.start("--rename-command", "HELLO", "HI"));
        RedisStandaloneConfiguration server = at(redis.port());
        server.setPassword("secret");
        ClientOptions resp3 =
                ClientOptions.builder().protocolVersion(ProtocolVersion.RESP3).build();

        App app = app(Driver.lettuce(server, Driver.lettuceSettings().clientOptions(resp3)), PATIENT);

        eventually().until(() -> !app.status().problems().isEmpty());
        assertThat(app.status().problems())
                .singleElement()
                .asString()
                .contains("HELLO")
                .doesNotContain("secret");
    }

    @Test
    void reportsAWrongClusterPasswordAsThat() {
        RedisServer node = own(RedisServer.start("--requirepass", "secret", "--cluster-enabled", "yes"));
        var server = new RedisClusterConfiguration(List.of(node.address()));
        server.setPassword("wrong");

        App app = app(Driver.LETTUCE, server, PATIENT);

        assertThat(app.read(1, "row")).isEqualTo("row");
        eventually()
                .untilAsserted(() -> assertThat(app.status().problems())
                        .singleElement()
                        .asString()
                        .contains("password is wrong"));
    }
}
