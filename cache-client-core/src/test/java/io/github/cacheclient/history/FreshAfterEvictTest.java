package io.github.cacheclient.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.faults.App;
import io.github.cacheclient.faults.FaultTest;
import io.github.cacheclient.history.Workload.Operation;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With a healthy Redis and concurrent writers, no read that starts after an eviction is stale. */
class FreshAfterEvictTest extends FaultTest {
    private final RedisServer redis = own(RedisServer.start());

    @ParameterizedTest
    @EnumSource
    void afterEvict(Strategy strategy) {
        assertThat(staleReads(Workload.seeded(1), with(PATIENT, region(strategy)), Count.HITS))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void afterABareDelete(Strategy strategy) {
        Workload workload = Workload.seeded(2).deletingWith(id -> redis.call("DEL", App.PREFIX + id));

        assertThat(staleReads(workload, with(PATIENT, region(strategy)), Count.HITS))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void withBatchesWarmUpsPutsAndClearsInTheMix(Strategy strategy) {
        assertThat(staleReads(Workload.seeded(3).with(Operation.values()), with(PATIENT, region(strategy)), Count.HITS))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void withLeasesInSideKeys(Strategy strategy) {
        var interop = with(builder -> builder.interop(true).codec(CacheCodec.jackson()), region(strategy));

        assertThat(staleReads(Workload.seeded(4).with(Operation.values()), interop, Count.HITS))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void withTheLocalTierOnlyOtherInstancesAreLateAndByLessThanASecond(Strategy strategy) {
        var local = with(PATIENT, region(strategy).withLocalTier());

        assertThat(staleReads(Workload.seeded(5).with(Operation.values()), local, Count.LOCAL_HITS))
                .noneMatch(StaleRead::onEvictingInstance)
                .allMatch(read -> read.lateness().compareTo(Duration.ofSeconds(1)) < 0);
    }

    /** Logical entries expire all the time, so that rebuilds race with the writers too. */
    private static RegionSettings region(Strategy strategy) {
        RegionSettings region = RegionSettings.defaults().withStrategy(strategy);
        return strategy == Strategy.LOGICAL_EXPIRE ? region.withTtl(Duration.ofMillis(20)) : region;
    }

    /** Runs three instances for long enough that each has had {@code exercised}. */
    private List<StaleRead> staleReads(Workload workload, UnaryOperator<CacheClientBuilder> settings, Count exercised) {
        List<App> apps =
                Stream.generate(() -> app(redis.port(), settings)).limit(3).toList();
        HistoryRun run = own(workload.start(apps.stream().map(App::rows).toList()));
        run.awaitWrites(150);
        for (int round = 0; round < 100 && apps.stream().anyMatch(app -> app.count(exercised) < 20); round++) {
            run.awaitWrites(50);
        }
        assertThat(apps).allMatch(app -> app.count(exercised) >= 20);
        return run.finish();
    }
}
