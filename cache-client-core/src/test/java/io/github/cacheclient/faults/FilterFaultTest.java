package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Bloom filter never reports an existing id absent, whatever happens to Redis. */
class FilterFaultTest extends FaultTest {
    private static final RegionSettings FILTERED =
            RegionSettings.defaults().withBloom(new RegionSettings.Bloom(50_000, 1e-6, Duration.ofHours(1)));

    private final AtomicInteger unknownIds = new AtomicInteger();

    @Test
    void findsEveryRowWhileInsertsRaceWithRebuildsFlushesAndRestarts() throws Exception {
        RedisServer redis = own(RedisServer.start());
        App writer = app(redis.port(), with(PATIENT, FILTERED));
        App builder = app(redis.port(), with(PATIENT, FILTERED));
        AtomicInteger rows = new AtomicInteger();
        AtomicBoolean running = new AtomicBoolean(true);
        Future<?> rebuilds = inBackground(() -> {
            while (running.get()) {
                builder.texts.rebuildFilter(() -> IntStream.range(0, rows.get()).boxed());
                pass(5);
            }
            return null;
        });
        Future<?> inserts = inBackground(() -> {
            while (running.get()) {
                int id = rows.getAndIncrement();
                writer.texts.evict(id);
                assertThat(writer.read(id, "row")).as("the new id %d", id).isEqualTo("row");
                assertThat(writer.read(id / 2, "row"))
                        .as("the old id %d", id / 2)
                        .isEqualTo("row");
                pass(1);
            }
            return null;
        });

        try {
            for (int round = 0; round < 6; round++) {
                int goal = rows.get() + 50;
                eventually().until(() -> inserts.isDone() || (rows.get() >= goal && rejectsAnUnknownId(writer)));
                if (round % 2 == 0) {
                    redis.call("FLUSHALL");
                } else {
                    redis.restart();
                }
            }
        } finally {
            running.set(false);
        }
        inserts.get();
        rebuilds.get();
    }

    @Test
    void replaysAnAddMadeDuringAnOutage() {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        App writer = app(network.port(), with(IMPATIENT, FILTERED));
        App reader = app(redis.port(), with(PATIENT, FILTERED));
        eventually().until(() -> reader.texts.rebuildFilter(() -> Stream.of(1)));

        network.blackHole();
        writer.texts.evict(2);
        assertThat(writer.read(2, "row")).isEqualTo("row");
        network.heal();

        writer.awaitReplayed();
        assertThat(reader.read(2, "row")).isEqualTo("row");
        assertThat(rejectsAnUnknownId(reader)).isTrue();
    }

    @Test
    void isNotBuiltWhereARestartCouldNotBeNoticed() {
        RedisServer redis = own(RedisServer.start("--user", "default", "on", "nopass", "~*", "+@all", "-info"));
        App app = app(redis.port(), with(PATIENT, FILTERED));

        assertThat(app.texts.rebuildFilter(() -> Stream.of(1))).isFalse();
        assertThat(app.read(2, "row")).isEqualTo("row");
    }

    @Test
    void keepsAnAddMadeWhileRedisIsOutOfMemory() {
        Deployment redis = own(Deployment.start(Topology.STANDALONE));
        App writer = app(redis, with(PATIENT, FILTERED));
        App reader = app(redis, with(PATIENT, FILTERED));
        assertThat(reader.texts.rebuildFilter(() -> Stream.of(1))).isTrue();

        redis.masterOf(2).call("CONFIG", "SET", "maxmemory", 1);
        writer.texts.evict(2);

        assertThat(writer.read(2, "row")).isEqualTo("row");
        assertThat(reader.read(2, "row")).isEqualTo("row");
    }

    @ParameterizedTest
    @EnumSource(names = {"STANDALONE", "SENTINEL"})
    void distrustsAFilterThatMissedTheAddsOfAnInstanceNowGone(Topology topology) {
        Deployment redis = own(Deployment.start(topology));
        App writer = app(redis, with(PATIENT, FILTERED));
        assertThat(writer.texts.rebuildFilter(() -> Stream.of(1))).isTrue();
        redis.loseWritesFromNow(2);
        writer.texts.evict(2);
        writer.client.close();

        redis.replaceMaster(2);

        App reader = app(redis, with(PATIENT, FILTERED));
        assertThat(reader.read(2, "row")).isEqualTo("row");
        assertThat(reader.texts.rebuildFilter(() -> Stream.of(1, 2))).isTrue();
        assertThat(rejectsAnUnknownId(reader)).isTrue();
    }

    private boolean rejectsAnUnknownId(App app) {
        long before = app.count(Count.FILTER_REJECTIONS);
        app.read(unknownIds.decrementAndGet(), null);
        return app.count(Count.FILTER_REJECTIONS) > before;
    }
}
