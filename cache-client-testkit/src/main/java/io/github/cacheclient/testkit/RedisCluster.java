package io.github.cacheclient.testkit;

import static io.github.cacheclient.testkit.Support.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Redis Cluster of three masters, which keep serving when another is dead. It fails over only when told to, so a
 * busy machine causes no failover.
 */
public final class RedisCluster implements AutoCloseable {
    private static final int MASTERS = 3;
    private static final int SLOTS = 16_384;

    private final List<RedisServer> nodes = new ArrayList<>();

    /** Each node starts with the whole layout on disk, which saves the seconds that gossip would take. */
    private RedisCluster(int size, String... extraArguments) {
        int[] ports = IntStream.generate(Support::freePort).limit(size).toArray();
        List<String> arguments = new ArrayList<>(List.of(
                "--cluster-enabled", "yes",
                "--cluster-require-full-coverage", "no",
                "--cluster-allow-replica-migration", "no",
                "--cluster-node-timeout", "600000"));
        arguments.addAll(List.of(extraArguments));
        for (int node = 0; node < size; node++) {
            Path folder = Support.newFolder();
            String layout = layout(ports, node);
            unchecked(() -> Files.writeString(folder.resolve("nodes.conf"), layout));
            nodes.add(RedisServer.start(ports[node], folder, arguments));
        }
        nodes.forEach(RedisCluster::awaitServing);
        for (int node = MASTERS; node < size; node++) {
            nodes.get(node - MASTERS).awaitCopiedTo(nodes.get(node));
        }
    }

    /** Starts three masters, each with the arguments. */
    public static RedisCluster start(String... extraArguments) {
        return new RedisCluster(MASTERS, extraArguments);
    }

    /** Starts three masters with a replica each. */
    public static RedisCluster startWithReplicas(String... extraArguments) {
        return new RedisCluster(2 * MASTERS, extraArguments);
    }

    private static String layout(int[] ports, int self) {
        StringBuilder layout = new StringBuilder();
        for (int node = 0; node < ports.length; node++) {
            int shard = node % MASTERS;
            layout.append(id(node) + " " + Support.HOST + ":" + ports[node])
                    .append("@" + (ports[node] + Support.CLUSTER_BUS_OFFSET) + (node == self ? " myself," : " "))
                    .append(node < MASTERS ? "master -" : "slave " + id(shard))
                    .append(" 0 0 " + (shard + 1) + " connected")
                    .append(node < MASTERS ? " " + firstSlot(shard) + "-" + (firstSlot(shard + 1) - 1) : "")
                    .append('\n');
        }
        return layout + "vars currentEpoch " + MASTERS + " lastVoteEpoch 0\n";
    }

    private static int firstSlot(int shard) {
        return SLOTS * shard / MASTERS;
    }

    private static String id(int node) {
        return String.valueOf(node + 1).repeat(40);
    }

    private String id(RedisServer node) {
        return id(nodes.indexOf(node));
    }

    /** Waits until a node takes commands, which a master does two seconds after it starts. */
    public static void awaitServing(RedisServer node) {
        Support.await(
                node + " serves",
                () -> String.valueOf(node.call("CLUSTER", "INFO")).contains("cluster_state:ok"));
    }

    /** Every node, dead or alive: the three first masters, then their replicas in the same order. */
    public List<RedisServer> nodes() {
        return List.copyOf(nodes);
    }

    /** Every node's {@code host:port}. */
    public List<String> addresses() {
        return nodes.stream().map(RedisServer::address).toList();
    }

    /** The slot of a key. */
    public int slotOf(String key) {
        return ((Long) Objects.requireNonNull(anyRunning().call("CLUSTER", "KEYSLOT", key))).intValue();
    }

    /** The master that owns a key's slot now. */
    public RedisServer masterOf(String key) {
        return owner(anyRunning(), slotOf(key));
    }

    /** A master that does not own the key, in a cluster that has not failed over. */
    public RedisServer nextMasterAfter(String key) {
        return nodes.get((nodes.indexOf(masterOf(key)) + 1) % MASTERS);
    }

    private RedisServer anyRunning() {
        return running().findFirst().orElseThrow();
    }

    private Stream<RedisServer> running() {
        return nodes.stream().filter(RedisServer::isRunning);
    }

    private RedisServer owner(RedisServer asked, int slot) {
        for (Object item : (List<?>) Objects.requireNonNull(asked.call("CLUSTER", "SLOTS"))) {
            List<?> range = (List<?>) item;
            if ((Long) range.get(0) <= slot && slot <= (Long) range.get(1)) {
                List<?> master = (List<?>) range.get(2);
                return nodes.stream()
                        .filter(node -> master.contains(id(node)))
                        .findFirst()
                        .orElseThrow();
            }
        }
        throw new IllegalStateException("No node owns slot " + slot);
    }

    /** The other node of a node's shard, in a cluster with replicas. */
    public RedisServer partnerOf(RedisServer node) {
        return nodes.get((nodes.indexOf(node) + MASTERS) % (2 * MASTERS));
    }

    /** Promotes the replica of a key's master, dead or alive, and returns it once every running node agrees. */
    public RedisServer failover(String key) {
        RedisServer promoted = partnerOf(masterOf(key));
        promoted.call("CLUSTER", "FAILOVER", "TAKEOVER");
        awaitOwner(slotOf(key), promoted);
        return promoted;
    }

    /** Marks a key's slot as moving, so that the old master answers ASK for each key that it lacks. */
    public void beginMigration(String key, RedisServer target) {
        RedisServer source = masterOf(key);
        target.call("CLUSTER", "SETSLOT", slotOf(key), "IMPORTING", id(source));
        source.call("CLUSTER", "SETSLOT", slotOf(key), "MIGRATING", id(target));
    }

    /** Moves the keys of a slot that is marked as moving, and leaves it marked. */
    public void moveKeys(String key, RedisServer target) {
        RedisServer source = masterOf(key);
        for (Object each :
                (List<?>) Objects.requireNonNull(source.call("CLUSTER", "GETKEYSINSLOT", slotOf(key), 1_000_000))) {
            List<Object> command = new ArrayList<>(List.of("MIGRATE", target.host(), target.port(), each, 0, 30_000));
            if (target.password() != null) {
                command.addAll(List.of("AUTH", target.password()));
            }
            source.call(command.toArray());
        }
    }

    /** Moves what is left of a slot that is marked as moving, and hands the slot over. */
    public void finishMigration(String key, RedisServer target) {
        RedisServer source = masterOf(key);
        int slot = slotOf(key);
        moveKeys(key, target);
        Stream.of(target, source).forEach(node -> node.call("CLUSTER", "SETSLOT", slot, "NODE", id(target)));
        awaitOwner(slot, target);
    }

    private void awaitOwner(int slot, RedisServer owner) {
        Support.await(owner + " owns slot " + slot, () -> running().allMatch(node -> owner(node, slot) == owner));
    }

    @Override
    public void close() {
        nodes.forEach(RedisServer::close);
    }
}
