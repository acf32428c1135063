package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Trap;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No eviction is lost while its instance lives, and no late write undoes one. */
class EvictionReplayTest extends FaultTest {
    private final RedisServer redis = own(RedisServer.start());
    private final FaultProxy network = own(FaultProxy.to(redis));

    @ParameterizedTest
    @EnumSource
    void replaysTheEvictionsPutsAndClearsOfAnOutage(Driver driver) {
        App app = app(driver, at(network.port()), IMPATIENT);
        app.cache(1, "old");
        app.cache(2, "old");
        app.cache(3, "untouched");
        redis.call("SET", "other:1", "1");

        network.blackHole();
        app.texts.evict(1);
        app.texts.put(2, "new");
        app.client.region("other:", String.class).clear();
        assertThat(app.status().pendingEvictions()).isGreaterThanOrEqualTo(2);
        assertThat(app.status().pendingClears()).isOne();
        network.heal();

        app.awaitReplayed();
        assertThat(redis.call("EXISTS", "shop:1", "shop:2", "other:1")).isEqualTo(0L);
        assertThat(redis.call("GET", "shop:3")).asString().startsWith("\"untouched\"");
    }

    @Test
    void doesNotReadAKeyWhoseEvictionIsStillQueued() {
        App app = app(redis.port(), PATIENT);
        app.cache(1, "old");
        app.cache(2, "cached");

        refuseEvictions();
        app.texts.evict(1);

        assertThat(app.read(1, "new")).isEqualTo("new");
        assertThat(app.read(2, "loaded")).isEqualTo("cached");
        assertThat(redis.call("GET", "shop:1")).asString().startsWith("\"old\"");
    }

    @Test
    void doesNotReadARegionWhoseClearIsStillQueued() {
        // Jedis has several connections, so a read can pass the replay that is held.
        App app = app(Driver.JEDIS, at(network.port()), PATIENT);
        app.cache(1, "old");
        network.loseReply("shop:*");
        Trap replay = network.holdRequest("shop:*");

        app.texts.clear();
        replay.awaitSprung();

        assertThat(app.read(1, "new")).isEqualTo("new");
        assertThat(redis.call("GET", "shop:1")).asString().startsWith("\"old\"");
        replay.release();
    }

    @Test
    void keepsAnEvictionThatFailsWhileAnEarlierOneIsBeingReplayed() {
        // Jedis has several connections, so the second eviction can overtake the replay's reply.
        App app = app(Driver.JEDIS, at(network.port()), PATIENT);
        app.awaitUsing(redis);
        network.loseReply("shop:1");
        Trap replay = network.holdReply("shop:1");
        app.texts.evict(1);
        replay.awaitSprung();
        redis.call("SET", "shop:1", "\"loaded in between\"");
        refuseEvictions();
        app.texts.evict(1);

        replay.release();
        acceptEvictions();

        app.awaitReplayed();
        assertThat(redis.call("GET", "shop:1")).isNull();
    }

    @Test
    void repeatsAnEvictionAfterARestartEvenIfALeaseOfItsKeyWasFreedSince() {
        App app = app(network.port(), PATIENT);
        app.cache(1, "old");
        redis.call("SAVE");
        app.texts.evict(1);
        network.loseReply("!lease:");
        Trap release = network.loseReply("!lease:");
        Trap queuedRelease = network.holdReply("!lease:");
        app.read(1, "new");
        release.awaitSprung();
        queuedRelease.awaitSprung();
        queuedRelease.release();
        app.awaitReplayed();

        redis.restart();

        app.awaitUsing(redis);
        assertThat(redis.call("GET", "shop:1")).isNull();
    }

    @Test
    void turnsAnOverflowingQueueIntoAClear() {
        App app = app(redis.port(), with(PATIENT, RegionSettings.defaults()));
        app.cache(-1, "old");
        redis.call("SET", "other:1", "1");
        redis.call("SET", "cache-client:tag:#sale", "1");
        redis.call("SAVE");

        redis.kill();
        app.awaitOutage();
        for (int id = 0; id < 110_000; id++) {
            app.texts.evict(id);
        }
        app.texts.evict(-1);
        assertThat(app.status().pendingEvictions()).isLessThanOrEqualTo(100_000);
        assertThat(app.status().pendingClears()).isOne();
        app.client.evictTag("sale");
        redis.restart();

        assertThat(app.read(-1, "new")).isEqualTo("new");
        app.awaitReplayed();
        assertThat(String.valueOf(redis.call("GET", "shop:-1"))).doesNotStartWith("\"old\"");
        assertThat(redis.call("EXISTS", "other:1")).isEqualTo(1L);
        assertThat(redis.call("EXISTS", "cache-client:tag:#sale")).isEqualTo(0L);
    }

    @Test
    void triesQueuedEvictionsALastTimeAtShutdown() {
        App app = app(redis.port(), PATIENT);
        app.cache(1, "old");
        refuseEvictions();
        app.texts.evict(1);

        acceptEvictions();
        app.client.close();

        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(0L);
    }

    @Test
    void replaysAnEvictionWhoseReplyWasLost() {
        App app = app(network.port(), PATIENT);
        app.cache(1, "old");

        // The script is not loaded yet, so the lost reply is a refusal: only the replay can delete the key.
        redis.call("SCRIPT", "FLUSH");
        Trap lost = network.loseReply("shop:1");
        app.texts.evict(1);

        assertThat(lost.isSprung()).isTrue();
        app.awaitReplayed();
        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(0L);
    }

    @Test
    void doesNotSendAWriteAgainWhenItsReplyWasLost() {
        App app = app(network.port(), PATIENT);
        app.texts.put(2, "loads the script");
        redis.call("CONFIG", "RESETSTAT");

        network.loseReply("only once");
        app.texts.put(1, "only once");

        app.awaitReplayed();
        assertThat(redis.calls("set")).isOne();
        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(0L);
    }

    @Test
    void aLatePutDoesNotUndoANewerDelete() {
        App app = app(network.port(), IMPATIENT);
        eventually().until(() -> {
            app.texts.put(2, "loads the script");
            return redis.call("GET", "shop:2") != null;
        });

        Trap late = network.holdRequest("delayed value");
        eventually().until(() -> {
            app.texts.put(1, "delayed value");
            return late.isSprung();
        });
        app.awaitReplayed();
        redis.call("DEL", "shop:1");
        redis.call("CONFIG", "RESETSTAT");
        late.release();
        late.awaitAnswered();

        assertThat(redis.calls("getrange")).isGreaterThanOrEqualTo(2);
        // Counted, since an eviction behind it on the same connection would hide the write.
        assertThat(redis.calls("set")).isZero();
    }

    @Test
    void aPutThatOutlivesItsConnectionIsRemovedAtItsDeadline() throws Exception {
        App app = app(network.port(), builder -> builder.redisTimeout(Duration.ofSeconds(2)));
        app.awaitUsing(redis);
        app.texts.put(2, "loads the script");
        Trap late = network.holdRequest("delayed value");
        Future<?> put = inBackground(() -> {
            app.texts.put(1, "delayed value");
            return null;
        });
        late.awaitSprung();

        network.cut();
        put.get();
        app.awaitReplayed();
        late.release();
        late.awaitAnswered();

        eventually().until(() -> redis.call("GET", "shop:1") == null);
    }

    @Test
    void aLateWriteBackDoesNotUndoANewerDelete() throws Exception {
        App app = app(network.port(), builder -> builder.lease(Duration.ofMinutes(1)));
        app.cache(2, "loads the script");

        Trap late = network.holdRequest("delayed value");
        Future<String> read = inBackground(() -> app.read(1, "delayed value"));
        late.awaitSprung();
        redis.call("DEL", "shop:1");
        late.release();
        late.awaitAnswered();

        assertThat(read.get()).isEqualTo("delayed value");
        assertThat(redis.call("GET", "shop:1")).isNull();
    }

    @Test
    void aLeaseWhoseReplyWasLostNeitherStoresNorBlocksOthers() {
        App app = app(network.port(), builder -> builder.lease(Duration.ofHours(1)));
        app.awaitUsing(redis);

        Trap lost = network.loseReply("!lease:");
        assertThat(app.read(1, "unfenced")).isEqualTo("unfenced");

        assertThat(lost.isSprung()).isTrue();
        eventually().until(() -> redis.call("GET", "shop:1") == null);
    }

    private void acceptEvictions() {
        redis.call("ACL", "SETUSER", "default", "+@all");
    }

    /** Evictions fail while the heartbeat's DEL works, so that only the queue keeps a key from being read. */
    private void refuseEvictions() {
        redis.call("ACL", "SETUSER", "default", "-getrange");
    }
}
