package io.github.cacheclient.internal.filter;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.FilterStatus;
import io.github.cacheclient.extension.FilterStatus.State;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.Redis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One region's Bloom filter. It must never call an existing id absent, so whenever it is in doubt it lets all through.
 *
 * <p>A rebuild creates a staging bitmap before it reads the ids, and every add goes to that too. So a row is either
 * committed before the ids are read, or added to the staging bitmap, which is merged in at the swap. A filter is trusted
 * only on the server process that it was built on, since a replica or a snapshot may lack the last adds.
 */
public final class BloomFilter {
    private static final Logger log = LoggerFactory.getLogger(BloomFilter.class);
    private static final int UPLOAD_BYTES = 1 << 20;
    private static final long STAGING_MILLIS = Duration.ofHours(6).toMillis();
    private static final long UPLOAD_MILLIS = Duration.ofMinutes(5).toMillis();

    private final Redis redis;
    private final Keys keys;
    private final Generations generations;
    private final String prefix;
    private final RegionSettings.Bloom settings;
    private final Bitmap bitmap;
    private final AtomicBoolean working = new AtomicBoolean(true);

    public BloomFilter(Redis redis, Keys keys, Generations generations, String prefix, RegionSettings.Bloom settings) {
        this.redis = redis;
        this.keys = keys;
        this.generations = generations;
        this.prefix = prefix;
        this.settings = settings;
        this.bitmap = new Bitmap(settings);
    }

    public Key key() {
        return key("filter");
    }

    private Key stagingKey() {
        return key("filter-staging");
    }

    private Key key(String kind) {
        return keys.beside(keys.of(prefix), kind);
    }

    /** A request whose reply is for {@link #saysAbsent}. */
    public Request check(String id) {
        Key key = key();
        long oldest = redis.clockMillis(key) - settings.maxAge().toMillis();
        return withOffsets(Script.FILTER_CHECK, id, key, bitmap.trustedOn(origin(redis.serverOf(key), key)), oldest);
    }

    /** Returns what a filter must have been built on. Adds may have been lost with the evictions of a past generation. */
    private String origin(String server, Key key) {
        long generation = generations.of(prefix, key).id();
        return generation == 0 || server.isEmpty() ? server : HexFormat.of().toHexDigits(generation) + server;
    }

    /** Whether the checked id has no row. Logs when the filter stops or starts working. */
    public boolean saysAbsent(@Nullable Object reply) {
        long verdict = Replies.number(reply);
        boolean works = verdict >= 0;
        if (working.get() != works && working.compareAndSet(!works, works)) {
            if (works) {
                log.info("The filter {} rejects unknown ids.", key());
            } else {
                log.warn(
                        "The filter {} lets every id through until rebuildFilter runs: it is missing, too old, of another"
                                + " shape, or from before a restart or failover of Redis.",
                        key());
            }
        }
        return verdict > 0;
    }

    public Request add(String id) {
        return withOffsets(Script.FILTER_ADD, id, key(), stagingKey(), bitmap.shape());
    }

    private Request withOffsets(Script script, String id, Object... first) {
        List<Object> args = new ArrayList<>(Arrays.asList(first));
        Arrays.stream(bitmap.offsets(id)).forEach(args::add);
        return Request.of(script, args.toArray());
    }

    /** Removes the filter and voids a rebuild, for when an add has been lost. */
    public Eviction drop() {
        return new Eviction(key(), List.of(Request.of(Script.EVICT, key(), stagingKey())), () -> null);
    }

    /** Says whether the new filter was installed. */
    public boolean rebuild(Supplier<Stream<String>> allIds) {
        Key key = key();
        String server = redis.awaitServerOf(key);
        if (server.isEmpty()) {
            log.warn(
                    "The filter {} was not rebuilt: Redis is out of reach, or withholds INFO, without which a restart that"
                            + " lost ids would go unnoticed. Allow the command with +info.",
                    key);
            return false;
        }
        String origin = origin(server, key);
        String header = bitmap.newHeader(origin, redis.clockMillis(key));
        if (!succeeds(Request.of("SET", stagingKey(), header, "PX", STAGING_MILLIS))) {
            return false;
        }
        byte[] bits = bitmap.blank();
        LongAdder count = new LongAdder();
        try (Stream<String> ids = allIds.get()) {
            ids.forEachOrdered(id -> {
                bitmap.add(bits, id);
                count.increment();
            });
        }
        Key upload = key("filter-upload-" + UUID.randomUUID());
        for (int from = 0; from < bits.length; from += UPLOAD_BYTES) {
            byte[] part = Arrays.copyOfRange(bits, from, Math.min(bits.length, from + UPLOAD_BYTES));
            if (!succeeds(Request.of(Script.FILTER_UPLOAD, upload, from, part, UPLOAD_MILLIS))) {
                return false;
            }
        }
        long life = settings.maxAge().toMillis();
        if (!succeeds(Request.of(Script.FILTER_SWAP, key, stagingKey(), upload, header, bits.length, life))) {
            return false;
        }
        if (count.sum() > settings.expectedIds()) {
            log.warn(
                    "The filter {} is over-full with {} ids, so more unknown ids pass it: raise bloom.expected-ids from {}",
                    key,
                    count.sum(),
                    settings.expectedIds());
        }
        return origin.equals(origin(redis.serverOf(key), key));
    }

    private boolean succeeds(Request step) {
        String why = "Redis lost the half-built filter, or a later rebuild took over";
        try {
            if (!Long.valueOf(0).equals(redis.call(step))) {
                return true;
            }
        } catch (RedisFailure e) {
            why = e.getMessage();
        }
        log.warn("The filter {} was not rebuilt: {}", key(), why);
        return false;
    }

    /** Asks Redis. */
    public FilterStatus status() {
        Key key = key();
        try {
            String header = Replies.text(redis.call(Request.of("GETRANGE", key, 0, Bitmap.HEADER_BYTES - 1)));
            if (!header.startsWith(bitmap.trustedOn(origin(redis.awaitServerOf(key), key)))) {
                return FilterStatus.passingAll(header.isEmpty() ? State.MISSING : State.MISMATCHED, Duration.ZERO);
            }
            Duration age = Duration.ofMillis(Math.max(0, redis.clockMillis(key) - Bitmap.builtAt(header)));
            if (age.compareTo(settings.maxAge()) > 0) {
                return FilterStatus.passingAll(State.EXPIRED, age);
            }
            double fill = bitmap.fill(Replies.number(redis.call(Request.of("BITCOUNT", key, Bitmap.HEADER_BYTES, -1))));
            double rate = bitmap.falsePositiveRate(fill);
            return new FilterStatus(
                    rate > 2 * settings.falsePositiveRate() ? State.OVERFULL : State.ACTIVE, age, fill, rate);
        } catch (RedisFailure e) {
            return FilterStatus.passingAll(State.UNREACHABLE, Duration.ZERO);
        }
    }
}
