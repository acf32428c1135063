package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.SentinelGroup;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;

/** The client follows a new master, and repeats the evictions that it may have missed. */
class FailoverTest extends FaultTest {

    @ParameterizedTest
    @CsvSource({
        "LETTUCE,STANDALONE",
        "LETTUCE,SENTINEL",
        "LETTUCE,CLUSTER",
        "JEDIS,STANDALONE",
        "JEDIS,SENTINEL",
        "JEDIS,CLUSTER"
    })
    void repeatsRecentWritesOnTheSuccessorOfADeadMaster(Driver driver, Topology topology) {
        Deployment redis = own(Deployment.start(topology));
        App app = app(driver, redis, PATIENT);
        int evicted = 1;
        int put = sameMaster(redis, evicted, 2);
        int kept = sameMaster(redis, evicted, put + 1);
        app.cache(evicted, "old");
        app.cache(put, "old");
        app.cache(kept, "cached");
        redis.loseWritesFromNow(evicted);
        app.texts.evict(evicted);
        app.texts.put(put, "new");

        redis.masterOf(evicted).kill();
        redis.replaceMaster(evicted);

        redis.awaitUsedBy(app);
        // Jedis hides the change of master, which the next heartbeat then finds.
        eventually().until(() -> redis.onKey("GET", evicted) == null && redis.onKey("GET", put) == null);
        eventually().until(() -> app.read(kept, "loaded").equals("cached"));
    }

    private static int sameMaster(Deployment redis, int as, int from) {
        return redis.masterOf(from) == redis.masterOf(as) ? from : sameMaster(redis, as, from + 1);
    }

    @ParameterizedTest
    @CsvSource({"SENTINEL", "CLUSTER"})
    void neverReadsWhatItEvictedWhenALivingMasterIsDeposed(Topology topology) {
        Deployment redis = own(Deployment.start(topology));
        App app = app(redis, PATIENT);
        app.cache(1, "old");
        redis.loseWritesFromNow(1);
        app.texts.evict(1);

        redis.replaceMaster(1);

        assertThat(app.read(1, "new")).isEqualTo("new");
        redis.awaitUsedBy(app);
        assertThat(app.read(1, "new")).isEqualTo("new");
    }

    @Test
    void leavesAnOldMasterThatStillCallsItselfMaster() {
        SentinelGroup group = own(SentinelGroup.start());
        RedisServer old = group.master();
        // The sentinel can no longer demote it.
        old.call("ACL", "SETUSER", "default", "-slaveof", "-replicaof");
        App app = app(Deployment.of(group), PATIENT);

        group.failover();

        app.awaitUsing(group.master());
        assertThat(old.info("role")).isEqualTo("master");
    }

    @Test
    void leavesAFrozenMasterAndEvictsOnItsSuccessor() {
        SentinelGroup group = own(SentinelGroup.start());
        App app = app(Deployment.of(group), IMPATIENT);
        app.cache(1, "old");
        group.master().awaitCopiedTo(group.replica());

        group.master().freeze();
        app.texts.evict(1);
        group.failover();

        app.awaitUsing(group.master());
        assertThat(group.master().call("GET", "shop:1")).isNull();
    }

    @Test
    void logsTheEndOfAnOutageThatAFailoverEnds() {
        SentinelGroup group = own(SentinelGroup.start());
        App app = app(Deployment.of(group), PATIENT);
        List<String> log = logAbout(group.master().port());

        group.master().kill();
        eventually().until(() -> !log.isEmpty());
        group.failover();

        app.awaitUsing(group.master());
        eventually().until(() -> log.size() == 2);
        assertThat(log.get(1)).startsWith("INFO").contains("no longer a master");
    }

    @Test
    void asksAnotherNodeWhenTheOneThatItAskedLeavesTheCluster() {
        RedisCluster cluster = own(RedisCluster.startWithReplicas());
        RedisServer leaving = cluster.partnerOf(cluster.masterOf("shop:1"));
        App app = app(Driver.LETTUCE, new RedisClusterConfiguration(List.of(leaving.address())), PATIENT);
        app.cache(1, "cached");

        // As redis-cli --cluster del-node does. The node goes on answering, and knows no slot.
        leaving.call("CLUSTER", "RESET", "SOFT");
        long asked = questions(leaving);
        eventually().until(() -> questions(leaving) > asked);
        pass(100);

        assertThat(app.read(1, "loaded")).isEqualTo("cached");
    }

    private static long questions(RedisServer node) {
        return node.calls("cluster") + node.calls("cluster|nodes");
    }

    @Test
    void keepsCachingWhileTheSentinelIsDown() {
        SentinelGroup group = own(SentinelGroup.start());
        App app = app(Deployment.of(group), PATIENT);

        group.sentinel().kill();
        pass(600);

        app.cache(1, "row");
        assertThat(app.status().outage()).isFalse();
    }

    @Test
    void repeatsARecentClearOnTheSuccessor() {
        Deployment redis = own(Deployment.start(Topology.STANDALONE));
        App app = app(redis, PATIENT);
        app.cache(1, "old");
        redis.loseWritesFromNow(1);
        app.texts.clear();

        redis.replaceMaster(1);

        redis.awaitUsedBy(app);
        assertThat(redis.onKey("GET", 1)).isNull();
    }

    @Test
    void followsAnAddressThatMovesToANewMasterWhileTheOldConnectionStaysOpen() {
        RedisServer old = own(RedisServer.start());
        RedisServer next = own(RedisServer.start());
        FaultProxy address = own(FaultProxy.to(old));
        App app = app(address.port(), PATIENT);
        app.awaitUsing(old);

        address.retarget(next);
        old.call("REPLICAOF", next.host(), next.port());
        next.call("SET", "shop:1", "\"old\"");
        app.texts.evict(1);

        app.awaitReplayed();
        assertThat(next.call("GET", "shop:1")).isNull();
    }

    @Test
    void findsTheMasterOfAStaticMasterReplicaListAndFollowsASwitch() {
        RedisServer first = own(RedisServer.start());
        RedisServer second = own(RedisServer.start());
        first.call("REPLICAOF", second.host(), second.port());
        var nodes = new RedisStaticMasterReplicaConfiguration(first.host(), first.port());
        nodes.addNode(second.host(), second.port());
        App app = app(Driver.LETTUCE, nodes, PATIENT);
        app.cache(1, "old");
        second.awaitCopiedTo(first);
        first.fallBehind();
        app.texts.evict(1);

        second.kill();
        first.call("REPLICAOF", "NO", "ONE");

        app.awaitUsing(first);
        assertThat(first.call("GET", "shop:1")).isNull();
    }
}
