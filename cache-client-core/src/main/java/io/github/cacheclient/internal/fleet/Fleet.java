package io.github.cacheclient.internal.fleet;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Master;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps this instance's {@link InstanceRecord} on each master. */
public final class Fleet implements Master.Listener {
    /** After a prefix comes into use, or a heartbeat fails, the next is not sooner than this. */
    private static final long SHORTEST_INTERVAL_NANOS = Duration.ofMillis(50).toNanos();

    private final String instance = UUID.randomUUID().toString();
    private final Key roster;
    private final Generations generations;
    private final UsedPrefixes prefixes;
    private final Map<Integer, InstanceRecord> records = new ConcurrentHashMap<>();
    private final Map<Integer, Long> lastBeats = new ConcurrentHashMap<>();

    /** Why a master keeps no record, if it refuses for good. */
    private final Map<Integer, String> refusals = new ConcurrentHashMap<>();

    public Fleet(Keys keys, Generations generations, UsedPrefixes prefixes) {
        this.roster = keys.own("instances");
        this.generations = generations;
        this.prefixes = prefixes;
    }

    @Override
    public void connected(Master master) {
        try {
            if (!beat(master, true)) {
                throw RedisFailure.unsent(
                        "it has restarted, and the instances that knew it have not reported back yet");
            }
        } catch (RedisFailure e) {
            // A slot can migrate for a long time, and the other keys must be served meanwhile.
            if (!isForGood(e) && !e.is("ASK")) {
                throw e;
            }
        }
    }

    @Override
    public boolean isDue(int home, long now) {
        Long last = lastBeats.get(home);
        InstanceRecord record = records.get(home);
        boolean behind = record != null && record.isBehind();
        return last == null || now - last > (behind ? SHORTEST_INTERVAL_NANOS : InstanceRecord.INTERVAL.toNanos());
    }

    @Override
    public void report(Master master) {
        try {
            beat(master, false);
        } catch (RedisFailure e) {
            // The record has noted the outage, and the node reports its own trouble.
        }
    }

    private boolean beat(Master master, boolean newConnection) {
        int home = master.home();
        lastBeats.put(home, System.nanoTime());
        InstanceRecord record = records.computeIfAbsent(
                home,
                unused -> new InstanceRecord(
                        instance, master.keyOf(roster), generations, prefixes, master.wasOutOfReach()));
        try {
            boolean judged = record.beat(master, newConnection);
            refusals.remove(home);
            return judged;
        } catch (RedisFailure e) {
            // A refusal of all the client's own keys, or of all scripts, is the node's to report.
            if (isForGood(e)
                    && !e.deniesKey()
                    && !e.reason().toLowerCase(Locale.ROOT).contains("eval")) {
                refusals.put(
                        home,
                        master + " keeps no record of this instance (" + e.reason()
                                + "). Evictions that are lost in an outage or a restore are not made good. Allow the hash commands.");
            }
            throw e;
        }
    }

    private static boolean isForGood(RedisFailure failure) {
        return failure.is("NOPERM") || failure.is("ERR") || failure.is("WRONGTYPE");
    }

    @Override
    public @Nullable Request farewell(int home) {
        InstanceRecord record = records.get(home);
        return record == null ? null : record.removal();
    }

    public List<String> problems() {
        return List.copyOf(refusals.values());
    }
}
