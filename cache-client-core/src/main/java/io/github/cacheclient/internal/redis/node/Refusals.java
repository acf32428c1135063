package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Address;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one server refuses, and what that costs. Each refusal is logged when it starts, and reported while it lasts. */
final class Refusals {
    private static final long OVER_NANOS = Duration.ofSeconds(5).toNanos();

    /** Once deletes work again, the other instances get this long to replay the evictions that they have queued. */
    private static final long REPLAY_NANOS = Duration.ofMillis(500).toNanos();

    private final boolean cluster;
    private final LoggedCondition deletes;
    private final LoggedCondition scripts;
    private final LoggedCondition ownKeys;
    private final LoggedCondition scan;
    private final LoggedCondition info;
    private final LoggedCondition clock;
    private final LoggedCondition others;
    private volatile @Nullable RedisFailure scanRefusal;
    private volatile @Nullable Key substitute;
    private volatile boolean scanNeeded;
    private volatile boolean readOnly;
    private volatile long lastRefusedDelete = System.nanoTime() - OVER_NANOS;
    private volatile long lastOther;

    Refusals(Address address, boolean cluster) {
        this.cluster = cluster;
        String name = "Redis at " + address;
        deletes = new LoggedCondition(
                name + " refuses deletes",
                "It may hold values that have been evicted, so reads go to their loaders, under the load cap, and"
                        + " evictions are queued.",
                name + " takes deletes again, and caching resumes.");
        scripts = new LoggedCondition(
                name + " refuses EVAL or EVALSHA",
                "Nothing is cached: reads go to their loaders, under the load cap. Evictions still go out.",
                name + " runs scripts, and caching resumes.");
        ownKeys = new LoggedCondition(
                name + " refuses the client's own keys",
                "Each instance rebuilds stale values for itself, filters let every id through, the local tier is"
                        + " bypassed, and interop caches nothing. Allow the keys that start with cache-client:.",
                name + " accepts the client's own keys.");
        scan = new LoggedCondition(name + " refuses SCAN", "Each call of clear fails.", name + " accepts SCAN.");
        info = new LoggedCondition(
                name + " withholds its run_id in INFO", "Filters let every id through.", name + " answers INFO.");
        clock = new LoggedCondition(
                name + " refuses both TIME and PEXPIREAT",
                "Each put becomes an eviction, and logical expiry goes by this machine's clock.",
                name + " tells its clock.");
        others = new LoggedCondition(
                name + " refuses commands",
                "What it cannot serve or store goes to the loaders, under the load cap, and a put becomes an eviction.",
                name + " accepts commands again.");
    }

    /** Notes the failure of a request that a caller made. */
    void note(Request request, RedisFailure failure) {
        boolean routine = failure.outcomeUnknown()
                || Stream.of("UNSENT", "WRONGTYPE", "ASK", "TRYAGAIN").anyMatch(failure::is)
                || (cluster && failure.is("MOVED"));
        if (failure.deniesWrites()) {
            noteRefusedDelete(failure);
        } else if (!routine && !(failure.deniesCommand() && request.command.equals("SCAN"))) {
            lastOther = System.nanoTime();
            if (!others.holds()) {
                others.start(request + ": " + failure.reason());
            }
        }
    }

    /** Notes all that an answered heartbeat shows. */
    void note(Heartbeat heartbeat) {
        RedisFailure own = heartbeat.ownDelete.failure();
        if (own == null) {
            ownKeys.end();
            substitute = null;
        } else if (own.deniesKey()) {
            ownKeys.start(heartbeat.ownDelete.request + ": " + own.reason());
        }

        RedisFailure delete = heartbeat.delete.failure();
        if (delete != null && (delete.deniesWrites() || delete.deniesCommand())) {
            noteRefusedDelete(delete);
        } else if (delete != null
                && delete.deniesKey()
                && heartbeat.delete.key().equals(substitute)) {
            substitute = null;
        } else if (delete == null && heartbeat.delete.madeAt - lastRefusedDelete > REPLAY_NANOS) {
            readOnly = false;
            deletes.end();
        }

        RedisFailure script = heartbeat.script.failure();
        if (script == null) {
            scripts.end();
        } else if (script.deniesCommand()) {
            scripts.start(script.reason());
        }
    }

    private void noteRefusedDelete(RedisFailure failure) {
        lastRefusedDelete = System.nanoTime();
        readOnly = failure.is("READONLY");
        deletes.start(failure.reason());
    }

    /** Another server process answers, and what its predecessor refused says nothing about it. */
    void serverReplaced() {
        lastRefusedDelete = System.nanoTime() - OVER_NANOS;
    }

    void noteScan(@Nullable RedisFailure refusal) {
        scanRefusal = refusal;
        if (refusal == null) {
            scan.end();
        } else {
            scan.start(refusal.reason());
        }
    }

    /** Notes that the application clears. Until then a missing SCAN costs nothing, so it is only logged. */
    void noteScanNeeded() {
        scanNeeded = true;
    }

    /** Notes whether the server's id was known when a filter needed it. Nothing else misses it. */
    void noteServerId(boolean known) {
        if (known && info.holds()) {
            info.end();
        } else if (!known && !info.holds()) {
            info.start("allow the command with +info");
        }
    }

    void noteClock(boolean known) {
        if (known) {
            clock.end();
        } else {
            clock.start("allow either");
        }
    }

    void tick(long now) {
        if (now - lastOther > OVER_NANOS) {
            others.end();
        }
    }

    /** Whether the heartbeat has no key that it may touch, until {@link #borrowPrefixOf} gives it one. */
    boolean needsSubstitute() {
        return ownKeys.holds() && substitute == null;
    }

    /** Makes the heartbeat use a scratch key that starts as an application's {@code key} does. */
    void borrowPrefixOf(Key key) {
        substitute = key.plus(":cache-client-heartbeat" + (cluster ? Keys.tag(key.slot()) : ""));
    }

    @Nullable
    Key substitute() {
        return substitute;
    }

    boolean ofOwnKeys() {
        return ownKeys.holds();
    }

    boolean ofDeletes() {
        return deletes.holds();
    }

    boolean ofScripts() {
        return scripts.holds();
    }

    @Nullable
    RedisFailure ofScan() {
        return scanRefusal;
    }

    /** Whether the server has become a replica. */
    boolean isReadOnly() {
        return readOnly;
    }

    /** Whether some request has been refused in the last few seconds. */
    boolean areRecent() {
        return others.holds();
    }

    Stream<String> reports() {
        return Stream.of(deletes, scripts, ownKeys, scan, info, clock, others)
                .filter(condition -> condition != scan || scanNeeded)
                .map(LoggedCondition::report)
                .filter(Objects::nonNull);
    }
}
