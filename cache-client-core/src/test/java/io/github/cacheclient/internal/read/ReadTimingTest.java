package io.github.cacheclient.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.history.Row;
import io.github.cacheclient.internal.redis.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Deadlines, renewals and refusals, at the very moment at which each is due. */
class ReadTimingTest extends OnManualTime {
    private static final RegionSettings DEFAULTS = RegionSettings.defaults();
    private static final Duration SECOND = Duration.ofSeconds(1);

    @Test
    void everyKindOfWaitEndsAtTheLoadTimeoutAndNoSooner() {
        Instance here = new Instance(DEFAULTS.withMaxConcurrentLoads(1));
        redis.call(Request.of("SET", key(3), "!lease:another-instance:1"));
        List<SteppedRead> loadingJoiningQueueingAndWatching =
                List.of(here.get(1), here.get(1), here.get(2), here.get(3));

        pass(DEFAULTS.loadTimeout().minusMillis(1));
        assertThat(loadingJoiningQueueingAndWatching)
                .noneMatch(read -> read.run().hasEnded());
        pass(Duration.ofMillis(1));

        assertThat(loadingJoiningQueueingAndWatching)
                .allSatisfy(read -> assertThat(read.run().failure).isInstanceOf(CacheOverloadException.class));
        assertThat(queries).hasSize(1);
        assertThat(here.region.cap).hasToString("1 of 1 loads running, 0 callers waiting");
    }

    @Test
    void aLeaseIsRenewedEachQuarterOfItsLifeUntilTheLoadTimeout() {
        new Instance(DEFAULTS.withLoadTimeout(LEASE.multipliedBy(2))).get(1);
        Duration quarter = LEASE.dividedBy(4);

        for (int renewal = 0; renewal < 7; renewal++) {
            redis.call(Request.of("PERSIST", key(1)));
            pass(quarter.minus(SECOND));
            assertThat(pttl(1)).as("not renewed yet").isEqualTo(-1);
            pass(SECOND.multipliedBy(2));
            assertThat(pttl(1)).as("renewed").isPositive();
        }
        pass(quarter);

        assertThat(pttl(1)).as("freed").isEqualTo(-2);
    }

    @Test
    void aLoadThatOutlastsTheTimeoutIsReplacedAndItsResultIsNotStored() {
        Instance here = new Instance(DEFAULTS);
        SteppedRead slow = here.get(1);
        pass(DEFAULTS.loadTimeout().plus(SECOND));
        versions.put(1, 1L);
        SteppedRead successor = here.get(1);

        queries.get(0).succeed();
        slow.run();
        queries.get(1).succeed();

        assertThat(successor.run().values).containsValue(new Row(1, 1));
        assertThat(here.get(1).values).containsValue(new Row(1, 1));
    }

    @Test
    void aBurstOfBlockingCallersIsServedInFull() {
        Instance here = new Instance(DEFAULTS);
        List<SteppedRead> burst = arrive(here, CallScope.Caller.BLOCKING, 0, 200);

        for (int second = 0; second < 7; second++) {
            finishOneSecondLoads(burst);
        }

        assertThat(burst).allMatch(read -> read.values != null);
    }

    @Test
    void aStandingQueueRefusesBlockingCallersAtOnceUntilItHasDrained() {
        Instance here = new Instance(DEFAULTS);
        List<SteppedRead> reads = arrive(here, CallScope.Caller.BLOCKING, 0, 200);
        finishOneSecondLoads(reads);

        assertThat(arrive(here, CallScope.Caller.BLOCKING, 200, 1).get(0).failure)
                .isInstanceOf(CacheOverloadException.class)
                .hasMessageContaining("too long");
        // One who holds no thread can still be served in time, and one who shares a queued load adds none.
        reads.addAll(arrive(here, CallScope.Caller.ASYNC, 201, 1));
        reads.addAll(arrive(here, CallScope.Caller.BLOCKING, 199, 1));
        for (int second = 0; second < 3; second++) {
            finishOneSecondLoads(reads);
        }
        reads.addAll(arrive(here, CallScope.Caller.BLOCKING, 202, 1));
        for (int second = 0; second < 4; second++) {
            finishOneSecondLoads(reads);
        }

        assertThat(reads).allMatch(read -> read.values != null);
    }

    @Test
    void anAsynchronousCallerIsRefusedOnlyIfItCouldNotBeServedInTime() {
        Instance here = new Instance(DEFAULTS.withMaxConcurrentLoads(2));
        List<SteppedRead> reads = arrive(here, CallScope.Caller.ASYNC, 0, 10);
        finishOneSecondLoads(reads);

        reads.addAll(arrive(here, CallScope.Caller.ASYNC, 10, 90));
        List<SteppedRead> admitted =
                reads.stream().filter(read -> read.failure == null).toList();
        for (int second = 0; second < 35; second++) {
            finishOneSecondLoads(admitted);
        }

        // Two loads a second serve 60 within the timeout. The forecast may be out by a round.
        assertThat(admitted.size() - 4).isBetween(56, 62);
        assertThat(admitted.stream().filter(read -> read.values == null)).hasSizeLessThanOrEqualTo(2);
    }

    private List<SteppedRead> arrive(Instance instance, CallScope.Caller caller, int firstId, int count) {
        return new ArrayList<>(IntStream.range(firstId, firstId + count)
                .mapToObj(id -> instance.begin(Purpose.GET, caller, List.of(id)).run())
                .toList());
    }

    private void finishOneSecondLoads(List<SteppedRead> reads) {
        pass(SECOND);
        running().forEach(Query::succeed);
        while (reads.stream().anyMatch(SteppedRead::canStep)) {
            reads.forEach(SteppedRead::run);
        }
    }

    private static long pttl(int id) {
        return (Long) redis.call(Request.of("PTTL", key(id)));
    }
}
