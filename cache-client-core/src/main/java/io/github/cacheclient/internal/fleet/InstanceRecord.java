package io.github.cacheclient.internal.fleet;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Roster;
import io.github.cacheclient.internal.redis.node.Master;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This instance's record on one master, and what it concludes from the other records there.
 *
 * <p>Twice a second it reads the master's roster and writes its own part. The fields are, for each instance, {@code i:}
 * with a count of its heartbeats and the server process that it last spoke to, {@code p:} with its prefixes, and
 * {@code o:} while it owes a report; and {@code g:} for each {@link Generation}.
 *
 * <p>An instance owes a report while it has queued evictions, and after an outage, in which it may have queued some.
 * Whoever saw the outage notes that for all. Only the instance itself clears the note, when its queue is empty. If it
 * stays silent instead, its evictions are lost with it, and its prefixes get a new generation. One that goes silent owing
 * nothing has crashed or paused with Redis healthy, which loses nothing.
 *
 * <p>If its own record is older than the one that it wrote, Redis has gone back in time and may have forgotten any
 * deletion, so all keys get a new generation. This is settled before a new connection serves its first read.
 */
final class InstanceRecord {
    static final Duration INTERVAL = Duration.ofMillis(500);

    private static final Logger log = LoggerFactory.getLogger(InstanceRecord.class);
    private static final Duration ROSTER_TTL = Duration.ofDays(30);
    private static final long REPORT_NANOS = Duration.ofMillis(2_500).toNanos();
    private static final long FORGET_NANOS = Duration.ofSeconds(10).toNanos();

    /** A heartbeat that takes this long has met an outage, even if it is answered. */
    private static final long STALL_NANOS = Duration.ofSeconds(1).toNanos();

    /** A replica may lag by this many heartbeats. Each instance repeats its own writes of that time. */
    private static final int TOLERATED_LAG = 4;

    private static final String BEAT = "i:";
    private static final String PREFIXES = "p:";
    private static final String OWES = "o:";

    /** Names a server process that began with no keys, and so with nothing stale. */
    private static final String BEGAN_EMPTY = "e";

    private final String id;
    private final Key roster;
    private final Generations generations;
    private final UsedPrefixes prefixes;
    private final Map<String, Sighting> peers = new HashMap<>();
    private long beats;
    private String server = "";
    private volatile int prefixesOffered = -1;
    private int prefixesRecorded = -1;
    private boolean sawOutage;

    /** Whether it has acted on a loss that its record will go on showing until a write succeeds. */
    private boolean renewedAll;

    private @Nullable Long waitingSince;
    private volatile boolean removed;

    /** A peer's heartbeat, and since when it has been that. */
    private record Sighting(String beat, long since) {}

    InstanceRecord(String id, Key roster, Generations generations, UsedPrefixes prefixes, boolean sawOutage) {
        this.id = id;
        this.roster = roster;
        this.generations = generations;
        this.prefixes = prefixes;
        this.sawOutage = sawOutage;
    }

    /**
     * Blocks for one heartbeat, and says whether the master's entries can be judged. That is false only for a new
     * instance on a restarted server, while it waits for one that knew the old process to say how much is lost.
     *
     * @throws RedisFailure if Redis fails, which counts as an outage
     */
    synchronized boolean beat(Master master, boolean newConnection) {
        boolean outage = sawOutage || (newConnection && beats > 0);
        sawOutage = true;
        long start = System.nanoTime();
        Roster read = Roster.of(master.call(Roster.read(roster)));
        long now = System.nanoTime();
        Map<String, String> changes = new LinkedHashMap<>();
        boolean renewedMeanwhile = learn(read).stream()
                .anyMatch(news -> news.prefix().isEmpty() && news.slots().intersects(master.slots()));
        if (beats > 0 && !newConnection && !read.fields().containsKey(BEAT + id)) {
            master.checkServerId();
        }
        boolean judged = renewedAll || renewedMeanwhile || read.databaseIsEmpty();
        if (read.databaseIsEmpty() && !master.serverId().isEmpty()) {
            changes.put(BEGAN_EMPTY, master.serverId());
        }
        if (beats == 0 && !renewedAll && isUnvouched(read, master.serverId())) {
            waitingSince = Objects.requireNonNullElse(waitingSince, now);
            if (now - waitingSince < REPORT_NANOS) {
                return false;
            }
            renewAll(master, "it has restarted, and no instance can say from how old a copy");
            read.ofKind(BEAT).keySet().forEach(peer -> forget(peer, changes));
        } else {
            if (beats > 0 && !judged && wentBack(read, master, newConnection)) {
                renewAll(master, "it has come back without its latest writes");
            }
            judgePeers(read, master, outage || now - start > STALL_NANOS, now, changes);
        }
        putBackGenerations(read, changes);
        int listed = prefixes.size();
        prefixesOffered = listed;
        if (listed != prefixesRecorded
                || !(beats + " " + server).equals(read.fields().get(BEAT + id))) {
            changes.put(PREFIXES + id, Roster.join(prefixes.all()));
        }
        boolean owes = master.hasQueuedEvictions();
        if (owes != read.fields().containsKey(OWES + id)) {
            changes.put(OWES + id, owes ? "1" : "");
        }
        changes.put(BEAT + id, (beats + 1) + " " + master.serverId());
        try {
            if (!removed) {
                master.call(Roster.update(roster, ROSTER_TTL, changes));
            }
        } catch (RedisFailure e) {
            // The entries have been judged. A master that takes no writes is not read, and the node says why.
            if (e.deniesWrites()) {
                return true;
            }
            throw e;
        }
        renewedAll = false;
        beats++;
        server = master.serverId();
        prefixesRecorded = listed;
        sawOutage = System.nanoTime() - now > STALL_NANOS;
        return true;
    }

    /** Says whether a prefix has come into use since the last heartbeat, so that the next should not wait. */
    boolean isBehind() {
        return prefixesOffered >= 0 && prefixes.size() != prefixesOffered;
    }

    private List<Generation> learn(Roster read) {
        List<Generation> heard = new ArrayList<>();
        read.ofKind(Generation.FIELD).forEach((name, value) -> {
            Generation generation = Generation.parse(Generation.FIELD + name, value);
            if (generation != null) {
                heard.add(generation);
            }
        });
        return generations.learn(heard);
    }

    /** Says whether there are records, and all were written to another server process. */
    private static boolean isUnvouched(Roster read, String server) {
        Collection<String> records = read.ofKind(BEAT).values();
        return !server.isEmpty()
                && !records.isEmpty()
                && records.stream().noneMatch(beat -> beat.endsWith(" " + server));
    }

    private boolean wentBack(Roster read, Master master, boolean newConnection) {
        boolean otherServer =
                master.serverId().isEmpty() ? newConnection : !master.serverId().equals(server);
        String own = read.fields().get(BEAT + id);
        if (own == null) {
            return otherServer && !master.serverId().equals(read.fields().get(BEGAN_EMPTY));
        }
        return beats - Long.parseLong(own.split(" ", 2)[0]) > TOLERATED_LAG
                || (otherServer && master.forgotRecentWrites());
    }

    private void judgePeers(Roster read, Master master, boolean afterOutage, long now, Map<String, String> changes) {
        Map<String, String> records = read.ofKind(BEAT);
        records.remove(id);
        peers.keySet().retainAll(records.keySet());
        records.forEach((peer, beat) -> {
            Sighting sighting = peers.merge(
                    peer, new Sighting(beat, now), (old, seen) -> old.beat.equals(beat) && !afterOutage ? old : seen);
            boolean owes = read.fields().containsKey(OWES + peer);
            if (afterOutage) {
                changes.put(OWES + peer, "1");
            } else if (now - sighting.since > (owes ? REPORT_NANOS : FORGET_NANOS)) {
                if (owes) {
                    String listed = read.fields().get(PREFIXES + peer);
                    renew(
                            master,
                            listed == null ? prefixes.all() : Roster.split(listed),
                            "an instance vanished with evictions that may not have reached it");
                }
                forget(peer, changes);
            }
        });
        // A note can land just after its instance has removed its record.
        read.ofKind(OWES).keySet().stream()
                .filter(peer -> !peer.equals(id) && !records.containsKey(peer))
                .forEach(peer -> forget(peer, changes));
    }

    private static void forget(String instance, Map<String, String> changes) {
        Stream.of(BEAT, PREFIXES, OWES).forEach(kind -> changes.put(kind + instance, ""));
    }

    private void renewAll(Master master, String why) {
        renew(master, List.of(""), why);
        renewedAll = true;
    }

    private void renew(Master master, List<String> lost, String why) {
        if (!lost.isEmpty()) {
            generations.start(lost, master.slots(), master.clockMillis());
            log.warn(
                    "The entries in {} under {} are loaded afresh, because {}.",
                    master,
                    lost.contains("") ? "every prefix" : lost.size() + " prefixes",
                    why);
        }
    }

    /** Every master keeps every generation, so that one is still known when its slots have moved. */
    private void putBackGenerations(Roster read, Map<String, String> changes) {
        read.ofKind(Generation.FIELD).keySet().forEach(name -> changes.put(Generation.FIELD + name, ""));
        for (Generation generation : generations.all()) {
            String field = generation.field();
            if (generation.value().equals(read.fields().get(field))) {
                changes.remove(field);
            } else {
                changes.put(field, generation.value());
            }
        }
    }

    /** Returns the request that removes the record, for an instance that closes with nothing queued. */
    Request removal() {
        removed = true;
        Map<String, String> changes = new LinkedHashMap<>();
        forget(id, changes);
        return Roster.update(roster, ROSTER_TTL, changes);
    }
}
