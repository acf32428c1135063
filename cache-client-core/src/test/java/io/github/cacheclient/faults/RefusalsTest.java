package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

/** A server that is in reach, and refuses some commands or keys. */
class RefusalsTest extends FaultTest {
    private static final RegionSettings SOON_STALE =
            RegionSettings.defaults().withStrategy(Strategy.LOGICAL_EXPIRE).withTtl(Duration.ofMillis(1));

    private final RedisServer redis = own(RedisServer.start());

    @ParameterizedTest
    @CsvSource({"LETTUCE,false", "LETTUCE,true", "JEDIS,false"})
    void needsNoMoreThanTheAclInTheManual(Driver driver, boolean useTemplate) throws IOException {
        String line = Files.readAllLines(Path.of("..", "docs", "servers.md")).stream()
                .filter(each -> each.startsWith("ACL SETUSER"))
                .findFirst()
                .orElseThrow();
        redis.call((Object[]) (line + " ~stale:*").split(" "));
        RedisStandaloneConfiguration server = at(redis.port());
        server.setUsername("shop");
        server.setPassword("secret");
        boolean tracks = driver == Driver.LETTUCE && !useTemplate;
        App app = app(
                driver,
                server,
                with(builder -> builder.interop(!tracks).useTemplate(useTemplate), MainJob.FILTERED.withLocalTier()));
        eventually().until(() -> app.texts.rebuildFilter(MainJob.IDS::stream));

        MainJob.run(app);
        assertThat(app.texts.clear()).isEqualTo(42);
        if (tracks) {
            app.cacheLocally(1, "row");
        }

        assertThat(app.status().problems()).isEmpty();
        // A driver may try commands of its own as it connects.
        assertThat((List<?>) redis.call("ACL", "LOG"))
                .allMatch(entry -> entry.toString().contains("client|set"));
    }

    @ParameterizedTest
    @CsvSource({"LETTUCE,false", "LETTUCE,true", "JEDIS,false"})
    void withoutScriptsTakesNoLeaseAndStillEvicts(Driver driver, boolean useTemplate) {
        deny("-@scripting");
        redis.call("SET", "shop:1", "\"old\"");
        redis.call("HSET", "shop:2", "somebody's", "data");
        List<String> log = logAbout(redis.port());
        App app = app(driver, at(redis.port()), builder -> builder.useTemplate(useTemplate));
        eventually().until(() -> app.status().outage());

        assertThat(app.read(3, "row")).isEqualTo("row");
        app.texts.put(1, "new");
        assertThatThrownBy(() -> app.texts.evict(2)).isInstanceOf(CacheClientException.class);

        assertThat(redis.call("KEYS", "*")).isEqualTo(List.of("shop:2"));
        assertThat(app.status().pendingEvictions()).isZero();
        assertThat(app.status().problems())
                .anyMatch(problem -> problem.contains("EVAL") && problem.contains("Nothing is cached"));
        if (driver == Driver.LETTUCE && !useTemplate) {
            assertThat(log).singleElement().asString().contains("EVAL");
        }
        deny("+@scripting");
        app.cache(3, "row");
    }

    @ParameterizedTest
    @EnumSource
    void withoutScanFailsAClearAndGoesOnCaching(Driver driver) {
        App app = app(driver, at(redis.port()), PATIENT);
        app.cache(1, "cached");
        deny("-scan");

        assertThatThrownBy(app.texts::clear)
                .isInstanceOf(CacheClientException.class)
                .hasMessageContainingAll("'shop:'", "SCAN");

        assertThat(app.read(1, "loaded")).isEqualTo("cached");
        assertThat(app.status().problems()).singleElement().asString().contains("SCAN");
        deny("+scan");
        assertThat(app.texts.clear()).isOne();
        assertThat(app.status().problems()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void withoutScanIsHealthyUntilAClearAndAgainOnceItIsAllowed(Driver driver) {
        deny("-scan");
        App app = app(driver, at(redis.port()), PATIENT);
        app.cache(1, "cached");
        assertThat(app.status().problems()).isEmpty();

        assertThatThrownBy(app.texts::clear).isInstanceOf(CacheClientException.class);
        assertThat(app.status().problems()).singleElement().asString().contains("SCAN");

        deny("+scan");
        eventually().until(() -> app.status().problems().isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void withoutTimeStillPuts(Driver driver) {
        deny("-time");
        App app = app(driver, at(redis.port()), PATIENT);
        app.cache(1, "old");

        app.texts.put(1, "put");

        assertThat(app.read(1, "loaded")).isEqualTo("put");
        assertThat((Long) redis.call("PTTL", "shop:1"))
                .isBetween(1L, Duration.ofDays(1).toMillis());
        assertThat(redis.call("KEYS", "shop*")).isEqualTo(List.of("shop:1"));
        assertThat(app.status().problems()).isEmpty();
    }

    @Test
    void withoutTimeStillRefusesALatePut() {
        deny("-time");
        long past = System.currentTimeMillis() - 60_000;

        Object reply = redis.call("EVAL", Script.PUT.source, 2, "a", "a", "late", 0, past);

        assertThat((Long) reply).isBetween(-past - 600_000, -past);
        assertThat(redis.call("EXISTS", "a")).isEqualTo(0L);
    }

    @Test
    void withoutMgetReadsKeyByKey() {
        deny("-mget");
        App app = app(redis.port(), with(PATIENT, MainJob.FILTERED));

        MainJob.run(app);
    }

    @ParameterizedTest
    @EnumSource
    void rebuildsUnderAnAclThatAllowsOnlyTheValuesAndNoticesRefusedDeletes(Driver driver) {
        deny("resetkeys", "~shop:*");
        App app = app(driver, at(redis.port()), with(PATIENT, SOON_STALE));
        app.cache(1, "old");

        eventually().until(() -> app.read(1, "new").equals("new"));

        assertThat(app.count(Count.OUTAGE_READS)).isZero();
        assertThat(app.status().problems())
                .anyMatch(problem -> problem.contains("own keys") && problem.contains("NOPERM"));
        redis.call("CONFIG", "SET", "min-replicas-to-write", 1);
        eventually().until(() -> app.status().outage());
    }

    @ParameterizedTest
    @EnumSource
    void rebuildsAStaleValueAtMaxmemory(Driver driver) {
        App app = app(driver, at(redis.port()), with(PATIENT, SOON_STALE));
        app.cache(1, "old");
        redis.call("CONFIG", "SET", "maxmemory", 1);

        eventually()
                .until(() -> app.read(1, "new") != null
                        && String.valueOf(redis.call("GET", "shop:1")).contains("new"));

        assertThat(app.status().problems())
                .singleElement()
                .asString()
                .contains("SET on key 'cache-client:lock:shop:1'", "OOM");
    }

    @Test
    void countsARebuildWhoseStoreIsRefusedAsFailed() {
        App app = app(redis.port(), with(PATIENT, SOON_STALE));
        app.cache(1, "old");
        deny("-set");

        eventually().until(() -> app.read(1, "new") != null && app.count(Count.REBUILD_FAILURES) > 0);
    }

    @ParameterizedTest
    @CsvSource({"LETTUCE,NOREPLICAS", "LETTUCE,MISCONF", "LETTUCE,READONLY", "LETTUCE,NOPERM", "JEDIS,NOREPLICAS"})
    void anInstanceWithOnlyHitsStopsTrustingAServerThatRefusesDeletes(Driver driver, String refusal)
            throws IOException {
        App reader = app(
                driver,
                at(redis.port()),
                with(PATIENT, RegionSettings.defaults().withLocalTier()));
        if (driver == Driver.LETTUCE) {
            reader.cacheLocally(1, "old");
        } else {
            reader.cache(1, "old");
        }

        Runnable undo = refuseDeletes(refusal);

        eventually().until(() -> reader.read(1, "new").equals("new"));
        assertThat(reader.status().outage()).isTrue();
        assertThat(reader.status().problems()).singleElement().asString().contains("refuses deletes", refusal);
        undo.run();
        reader.cache(2, "row");
    }

    /** Returns what undoes it. */
    private Runnable refuseDeletes(String refusal) throws IOException {
        switch (refusal) {
            case "NOREPLICAS" -> {
                redis.call("CONFIG", "SET", "min-replicas-to-write", 1);
                return () -> redis.call("CONFIG", "SET", "min-replicas-to-write", 0);
            }
            case "MISCONF" -> {
                Path folder = Path.of((String) ((List<?>) redis.call("CONFIG", "GET", "dir")).get(1));
                Files.createDirectory(folder.resolve("dump.rdb"));
                redis.call("CONFIG", "SET", "save", "3600 1");
                redis.call("BGSAVE");
                return () -> redis.call("CONFIG", "SET", "save", "");
            }
            case "READONLY" -> {
                RedisServer absent = own(RedisServer.start());
                absent.freeze();
                redis.call("REPLICAOF", absent.host(), absent.port());
                return () -> redis.call("REPLICAOF", "NO", "ONE");
            }
            default -> {
                deny("-del");
                return () -> deny("+del");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "app"})
    void aClearLeavesTheClientsOwnKeys(String namespace) {
        UnaryOperator<CacheClientBuilder> base =
                namespace.isEmpty() ? PATIENT : builder -> builder.namespace(namespace);
        App app = app(redis.port(), with(base, MainJob.FILTERED));
        assertThat(app.texts.rebuildFilter(MainJob.IDS::stream)).isTrue();
        CacheRegion<Integer, String> region = app.client.region("cache", String.class);
        region.put(1, "value");

        assertThat(region.clear()).isOne();

        assertThat(app.read(100, "unknown to the filter")).isNull();
    }

    private void deny(String... rules) {
        List<String> command = new ArrayList<>(List.of("ACL", "SETUSER", "default"));
        command.addAll(List.of(rules));
        redis.call(command.toArray());
    }
}
