package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Trap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** A change returns only once no other instance serves the old value from its local tier. */
class LocalCopiesTest extends FaultTest {
    private static final RegionSettings LOCAL = RegionSettings.defaults().withLocalTier();

    private final RedisServer redis = own(RedisServer.start());
    private final FaultProxy network = own(FaultProxy.to(redis));

    private App member(UnaryOperator<CacheClientBuilder> base) {
        App member = app(network.port(), with(base, LOCAL));
        member.cacheLocally(1, "old");
        return member;
    }

    @ParameterizedTest
    @CsvSource({"LETTUCE,evict", "JEDIS,evict", "LETTUCE,put", "LETTUCE,clear"})
    void onASlowLink(Driver driver, String change) {
        App member = member(PATIENT);
        App writer = app(driver, at(redis.port()), PATIENT);
        network.delay(Duration.ofMillis(150));

        switch (change) {
            case "evict" -> writer.texts.evict(1);
            case "put" -> writer.texts.put(1, "new");
            default -> writer.texts.clear();
        }

        assertThat(member.read(1, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("soak")
    void aCommitWaitsForThemTooEvenIfItsWriterWasSilentForLongerThanItsIntentLasts(boolean silent) {
        App member = member(PATIENT);
        FaultProxy writersLink = own(FaultProxy.to(redis));
        App writer = app(writersLink.port(), builder -> builder.lease(Duration.ofSeconds(1)));
        @SuppressWarnings("serial")
        DataSourceTransactionManager manager =
                new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")) {
                    @Override
                    protected void doCommit(DefaultTransactionStatus status) {
                        if (silent) {
                            network.heal();
                            Trap renewal = writersLink.holdRequest(App.PREFIX + 1);
                            CompletableFuture.runAsync(() -> member.cacheLocally(1, "old"))
                                    .join();
                            network.delay(Duration.ofMillis(150));
                            renewal.release();
                        }
                    }
                };

        network.delay(Duration.ofMillis(150));
        new TransactionTemplate(manager).executeWithoutResult(status -> writer.texts.evict(1));

        assertThat(member.read(1, "new")).isEqualTo("new");
    }

    @Test
    void aFrozenInstanceIsWaitedForOnce() {
        App member = member(IMPATIENT);
        App writer = app(redis.port(), PATIENT);
        network.blackHole();

        writer.texts.evict(1);
        assertThat(member.read(1, "new")).isEqualTo("new");

        // A signal is the only SET that anyone still sends.
        eventually().until(() -> {
            long signals = redis.calls("set");
            writer.texts.evict(1);
            return redis.calls("set") == signals;
        });
    }

    @Test
    void anInstanceIsStillWaitedForAfterRedisHasDroppedTheListOfMembers() {
        App member = member(IMPATIENT);
        App writer = app(redis.port(), PATIENT);
        writer.texts.evict(2);
        member.cacheLocally(1, "old");
        network.blackHole();
        redis.call("DEL", "cache-client:local-members");
        pass(60);

        writer.texts.evict(1);

        assertThat(member.read(1, "new")).isEqualTo("new");
    }

    @Test
    void nobodyWaitsForAnotherPrefixOrForAnInstanceThatHasClosed() throws Exception {
        App member = member(PATIENT);
        App writer = app(redis.port(), PATIENT);
        Trap answer = network.holdRequest("local-acks");

        writer.client.evict("other:", 1);
        member.close();
        pass(60);
        long signals = redis.calls("set");
        writer.texts.evict(1);

        assertThat(redis.calls("set")).isEqualTo(signals);
        assertThat(answer.isSprung()).isFalse();
    }

    @Test
    void aTopLevelTierServesEveryPrefixWithinOneBound() {
        RegionSettings top = RegionSettings.defaults().withLocalTier(64 << 10);
        App app = app(
                redis.port(),
                builder -> builder.defaults(top)
                        .region(App.REGION, App.PREFIX, top.withTtl(Duration.ofHours(1)))
                        .region("off", "off:", top.withoutLocalTier()));
        App writer = app(redis.port(), PATIENT);
        app.cacheLocally(1, "row");
        for (String prefix : List.of("a:", "b:7:", "c")) {
            CacheRegion<Integer, String> region = app.client.region(prefix, String.class);
            long hits = region.stats().count(Count.LOCAL_HITS);
            eventually()
                    .until(() ->
                            region.get(1, id -> "old") != null && region.stats().count(Count.LOCAL_HITS) > hits);

            writer.client.evict(prefix, 1);

            assertThat(region.get(1, id -> "new")).isEqualTo("new");
        }

        List<Integer> ids = IntStream.range(0, 1_000).boxed().toList();
        for (String prefix : List.of("a:", App.PREFIX, "off:", "a:", App.PREFIX, "off:")) {
            app.client.<Integer, String>region(prefix, String.class).getAll(ids, missing -> Map.of());
        }
        assertThat(app.texts.stats().localSize()).isBetween(1L, (64L << 10) / 256);
        assertThat(app.client.region("off:", String.class).stats().count(Count.LOCAL_HITS))
                .isZero();
    }
}
