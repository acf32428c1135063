package io.github.cacheclient.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The promises hold in whatever order reads, loaders, evictions and time take their steps. A seed fixes the order.
 * {@code -Dschedules=5000} tries more seeds, and {@code -Dseed=N} starts from one that has failed.
 */
class ReadScheduleTest extends OnManualTime {
    private static final int FIRST_SEED = Integer.getInteger("seed", 0);
    private static final int SCHEDULES = Integer.getInteger("schedules", 30);
    private static final int STEPS = 150;
    private static final int IDS = 5;
    private static final int CAP = 2;
    private static final RegionSettings SETTINGS = RegionSettings.defaults().withMaxConcurrentLoads(CAP);

    /** What a schedule has, besides reads that share loads and loaders that succeed. */
    private enum Event {
        EVICTION,
        EXPIRY,
        UNSHARED_READ,
        FAILURE,
        CANCELLATION,
        LONG_PAUSE
    }

    @Test
    void withNothingGoingWrongEachKeyIsLoadedOnce() {
        forEachSeed(random -> {
            new Schedule(random, Strategy.MUTEX, Set.of()).run();

            assertThat(queries.stream().flatMap(query -> query.rows().keySet().stream()))
                    .isNotEmpty()
                    .doesNotHaveDuplicates();
        });
    }

    @Test
    void withoutALongPauseNobodyTimesOut() {
        forEachSeed(random ->
                new Schedule(random, anyStrategy(random), EnumSet.complementOf(EnumSet.of(Event.LONG_PAUSE))).run());
    }

    @Test
    void whateverHappensReadsAreFreshAndCappedAndLeaveNothingBehind() {
        forEachSeed(random -> new Schedule(random, anyStrategy(random), EnumSet.allOf(Event.class)).run());
    }

    private static Strategy anyStrategy(Random random) {
        return random.nextInt(4) == 0 ? Strategy.PASS_THROUGH : Strategy.MUTEX;
    }

    private void forEachSeed(Consumer<Random> check) {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
            reset();
            try {
                // The first draws of neighbouring seeds are alike, so the seed is spread first.
                check.accept(new Random(new Random(seed).nextLong()));
            } catch (AssertionError broken) {
                throw new AssertionError("With -Dseed=" + seed + ": " + broken.getMessage(), broken);
            }
        }
    }

    private final class Schedule {
        private final Random random;
        private final Set<Event> events;
        private final List<Instance> instances;

        /** The reads in flight, each with the versions that the rows had when it began. */
        private final Map<SteppedRead, Map<Integer, Long>> reads = new LinkedHashMap<>();

        private long expiries;

        Schedule(Random random, Strategy strategy, Set<Event> events) {
            boolean sideKeys = random.nextInt(4) == 0;
            this.random = random;
            this.events = events;
            this.instances = Stream.generate(() -> new Instance(SETTINGS.withStrategy(strategy), sideKeys))
                    .limit(1 + random.nextInt(3))
                    .toList();
        }

        void run() {
            for (int step = 0; step < STEPS; step++) {
                takeAStep();
                settle();
                check();
            }
            // These steps add up to far less than the load timeout, so a read that only a timeout ends fails here.
            for (int round = 0; round < 100 && !(reads.isEmpty() && running().isEmpty()); round++) {
                running().forEach(Query::succeed);
                reads.keySet().forEach(SteppedRead::run);
                check();
                pass(Duration.ofMillis(50));
            }
            assertThat(reads).as("reads that never ended").isEmpty();
            assertThat(instances)
                    .allSatisfy(
                            each -> assertThat(each.region.cap).hasToString("0 of 2 loads running, 0 callers waiting"));
            assertThat((List<?>) RedisServer.shared().call("KEYS", "*" + PREFIX + "*"))
                    .map(key -> key + " = " + RedisServer.shared().call("GET", key))
                    .noneMatch(entry -> entry.contains("!lease:"));
        }

        private void takeAStep() {
            int roll = random.nextInt(100);
            if (roll < 15) {
                beginRead();
            } else if (roll < 70) {
                withAny(reads.keySet().stream().filter(SteppedRead::canStep).toList(), SteppedRead::step);
            } else if (roll < 80) {
                withAny(running(), happens(Event.FAILURE, 4) ? Query::fail : Query::succeed);
            } else if (roll < 88) {
                time.pass(Duration.ofMillis(happens(Event.LONG_PAUSE, 3) ? random.nextInt(25_000) : 20));
            } else if (roll < 96 && events.contains(Event.EVICTION)) {
                update(random.nextInt(IDS));
            } else if (events.contains(Event.CANCELLATION)) {
                withAny(List.copyOf(reads.keySet()), SteppedRead::cancel);
            }
        }

        private void beginRead() {
            List<Integer> ids = IntStream.generate(() -> random.nextInt(IDS))
                    .limit(random.nextInt(3) == 0 ? 3 : 1)
                    .distinct()
                    .boxed()
                    .toList();
            Purpose purpose = happens(Event.UNSHARED_READ, 5) ? Purpose.UNSHARED : Purpose.GET;
            withAny(
                    instances,
                    instance -> reads.put(instance.begin(purpose, CallScope.Caller.ASYNC, ids), Map.copyOf(versions)));
        }

        /** Changes a row and evicts it. Sometimes the new row is then cached, and has already expired logically. */
        private void update(int id) {
            long version = versions.merge(id, 1L, Long::sum);
            redis.call(
                    Request.of(Script.EVICT, key(id), instances.get(0).entries.tokenKey(key(id))));
            if (happens(Event.EXPIRY, 3)) {
                String envelope = "{\"data\":{\"id\":%d,\"version\":%d},\"expireTime\":%d}";
                redis.call(
                        Request.of("SET", key(id), envelope.formatted(id, version, 1_000_000_000_000L + ++expiries)));
            }
        }

        private void check() {
            for (Instance instance : instances) {
                assertThat(running().stream().filter(query -> query.instance() == instance))
                        .as("loads at once")
                        .hasSizeLessThanOrEqualTo(CAP);
            }
            for (SteppedRead read : new ArrayList<>(reads.keySet())) {
                if (read.hasEnded()) {
                    judge(read, reads.remove(read));
                }
            }
        }

        private void judge(SteppedRead read, Map<Integer, Long> versionsAtStart) {
            if (read.failure == null) {
                assertThat(read.values.keySet()).containsExactlyElementsOf(read.ids);
                read.values.forEach((id, row) -> {
                    assertThat(row.id()).isEqualTo(id);
                    assertThat(row.version())
                            .as("the version of row %d", id)
                            .isGreaterThanOrEqualTo(versionsAtStart.getOrDefault(id, 0L));
                });
            } else if (read.failure instanceof QueryFailure failed) {
                assertThat(read.ids).as("the ids of a read that got %s", failed).containsAll(failed.ids);
            } else if (!(read.failure instanceof CancellationException && read.cancelled)
                    && !(read.failure instanceof CacheOverloadException && events.contains(Event.LONG_PAUSE))) {
                throw new AssertionError("A read failed for no reason of its own: " + read.failure, read.failure);
            }
        }

        private boolean happens(Event event, int oneIn) {
            return events.contains(event) && random.nextInt(oneIn) == 0;
        }

        private <T> void withAny(List<T> choices, Consumer<T> action) {
            if (!choices.isEmpty()) {
                action.accept(choices.get(random.nextInt(choices.size())));
            }
        }
    }
}
