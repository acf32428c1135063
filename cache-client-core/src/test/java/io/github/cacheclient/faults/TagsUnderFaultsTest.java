package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The eviction of a tag holds when Redis misses it, or forgets it. */
class TagsUnderFaultsTest extends FaultTest {
    private static final String TAG = "shops";

    private static CacheRegion<Integer, String> pages(App app) {
        return app.client.<Integer, String>region("page:", String.class).withTags(id -> List.of(TAG));
    }

    private static void cache(CacheRegion<Integer, String> region, int id, String value) {
        eventually()
                .until(() -> value.equals(region.get(id, unused -> value)) && value.equals(region.getIfPresent(id)));
    }

    @Test
    void anEvictionInAnOutageHoldsAtOnceAndIsReplayedForTheOthers() {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        App writer = app(network.port(), IMPATIENT);
        App reader = app(redis.port(), PATIENT);
        cache(pages(reader), 1, "old");

        network.blackHole();
        writer.awaitOutage();
        pages(writer).get(1, id -> "old");
        writer.client.evictTag(TAG);
        assertThat(pages(writer).get(1, id -> "new")).isEqualTo("new");
        network.heal();

        eventually().until(() -> {
            assertThat(pages(writer).get(1, id -> "new")).isEqualTo("new");
            return writer.status().pendingEvictions() == 0;
        });
        assertThat(pages(reader).get(1, id -> "new")).isEqualTo("new");
    }

    @Test
    @Tag("soak")
    void anEvictionThatIsLostWithAnInstanceWhichNeverReadTheEntriesIsMadeGood() throws Exception {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        App writer = app(network.port(), IMPATIENT);
        App reader = app(network.port(), IMPATIENT);
        CacheRegion<Integer, String> untagged = reader.client.region("other:", String.class);
        cache(pages(reader), 1, "old");
        cache(untagged, 1, "kept");
        LostEvictionsTest.awaitRecorded(redis, 2);

        network.blackHole();
        writer.awaitOutage();
        reader.awaitOutage();
        writer.client.evictTag(TAG);
        writer.close();
        network.heal();
        eventually().until(() -> !LostEvictionsTest.roster(redis, "g:").isEmpty());
        reader.awaitUsing(redis);

        assertThat(pages(reader).getIfPresent(1)).isNull();
        cache(pages(reader), 1, "new");
        eventually().until(() -> "kept".equals(untagged.getIfPresent(1)));
    }

    @Test
    @Tag("soak")
    void aClusterMasterThatBringsBackAnOldVersionRevivesNoEntryOnAnother() {
        Deployment cluster = own(Deployment.start(Topology.CLUSTER));
        App app = app(cluster, builder -> builder.outageTtl(Duration.ZERO));
        // The braces put the version's key on the master of id 1.
        String tag = "{" + App.PREFIX + 1 + "}";
        CacheRegion<Integer, String> tagged = app.texts.withTags(id -> List.of(tag));
        int elsewhere = IntStream.range(2, 100)
                .filter(id -> cluster.masterOf(id) != cluster.masterOf(1))
                .findFirst()
                .orElseThrow();
        cache(tagged, elsewhere, "old");

        cluster.loseWritesFromNow(1);
        assertThat(cluster.masterOf(1).call("DEL", "cache-client:tag:#" + tag)).isEqualTo(1L);
        LostEvictionsTest.awaitBeats(cluster.masterOf(1), LostEvictionsTest.SNAPSHOT_AGE_IN_BEATS);
        cluster.replaceMaster(1);
        cluster.awaitUsedBy(app);

        assertThat(cluster.masterOf(1).call("EXISTS", "cache-client:tag:#" + tag))
                .isEqualTo(1L);
        assertThat(tagged.get(elsewhere, id -> "new")).isEqualTo("new");
        cache(tagged, elsewhere, "new");
    }
}
