package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the heartbeat proves and learns. */
class HeartbeatTest extends FaultTest {
    private static final Pattern NONCE_AND_CLOCK = Pattern.compile("([0-9a-f-]{36}:)(\\d{13})");

    private final RedisServer redis = own(RedisServer.start());
    private final FaultProxy network = own(FaultProxy.to(redis));

    @Test
    void replacesAConnectionWhoseHeartbeatGetsAnotherRequestsReply() {
        App app = app(network.port(), PATIENT);
        app.awaitUsing(redis);
        int connections = network.accepted();

        network.rewriteReplies(reply -> NONCE_AND_CLOCK.matcher(reply).replaceAll("0".repeat(36) + ":$2"));

        app.awaitOutage();
        assertThat(network.accepted()).isGreaterThan(connections);
        network.heal();
        app.cache(1, "row");
    }

    @Test
    void believesNoReplyAfterOneOfAnImpossibleShape() {
        App app = app(network.port(), PATIENT);
        app.cache(1, "one");
        int connections = network.accepted();

        network.rewriteReplies(reply -> reply.replaceAll("\\$\\d+\r\n\"one\"", ":1\r\n$0"));

        assertThat(app.read(1, "loaded")).isEqualTo("loaded");
        assertThat(app.read(2, "two")).isEqualTo("two");
        eventually().until(() -> network.accepted() > connections);
    }

    @ParameterizedTest
    @CsvSource({"LETTUCE,+time", "LETTUCE,-time", "JEDIS,+time"})
    void writesAndJudgesLogicalExpiryAndAFiltersAgeByTheServersClock(Driver driver, String rule) {
        redis.call("ACL", "SETUSER", "default", rule);
        // To an instance whose clock is ten minutes fast, the server is ten minutes slow.
        network.rewriteReplies(reply -> NONCE_AND_CLOCK
                .matcher(reply)
                .replaceAll(found -> found.group(1) + (Long.parseLong(found.group(2)) - 600_000)));
        RegionSettings region = RegionSettings.defaults()
                .withStrategy(Strategy.LOGICAL_EXPIRE)
                .withTtl(Duration.ofMinutes(5))
                .withBloom(new RegionSettings.Bloom(1_000, 1e-9, Duration.ofMinutes(5)));
        App behind = app(driver, at(network.port()), with(PATIENT, region));
        App onTime = app(driver, at(redis.port()), with(PATIENT, region));
        behind.cache(1, "old");
        assertThat(behind.texts.rebuildFilter(MainJob.IDS::stream)).isTrue();

        assertThat(behind.read(100, "row")).isNull();
        assertThat(behind.count(Count.STALE_SERVES)).isZero();
        assertThat(onTime.read(100, "row")).isEqualTo("row");
        assertThat(onTime.read(1, "new")).isEqualTo("old");
        assertThat(onTime.count(Count.STALE_SERVES)).isOne();
    }
}
