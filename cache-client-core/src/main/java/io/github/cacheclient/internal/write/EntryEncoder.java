package io.github.cacheclient.internal.write;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.TtlJitter;
import io.github.cacheclient.internal.client.ClientConfig;
import io.github.cacheclient.internal.read.Read;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides what is written for a value, for how long, and in which key its lease lives. */
public final class EntryEncoder {
    static final String SIDE_KEY = "lease";

    private static final byte[] ABSENT = {};

    public final boolean interop;
    private final Keys keys;
    private final TtlJitter jitter;

    public EntryEncoder(ClientConfig config, Keys keys) {
        this.interop = config.interop();
        this.keys = keys;
        this.jitter = config.ttlJitter();
    }

    /** The key's own, so that any DEL or SET voids a load; under interop a side key, which other readers never meet. */
    public Key guardOf(Key key) {
        return interop ? keys.beside(key, SIDE_KEY) : key;
    }

    public <V> Content of(Read<?, V> query, @Nullable V value) {
        RegionSettings settings = query.region.settings;
        if (value == null) {
            long ttl = jittered(Math.min(query.ttlMillis, settings.nullTtl().toMillis()), settings);
            query.region.sawValue(0);
            return new Content(ABSENT, ttl, ttl);
        }
        long fresh = jittered(query.ttlMillis, settings);
        Content content;
        if (query.expiresLogically()) {
            // The hand-written class reads a missing key as "no such row", so its envelopes must not expire.
            boolean forEver = interop || settings.maxStale().equals(RegionSettings.UNLIMITED);
            content = new Content(
                    query.type.writeExpiring(value, System.currentTimeMillis() + fresh),
                    fresh,
                    forEver ? 0 : fresh + settings.maxStale().toMillis());
        } else {
            content = new Content(query.type.write(value), fresh, fresh);
        }
        query.region.sawValue(content.bytes.length);
        return content;
    }

    private long jittered(long millis, RegionSettings settings) {
        long chosen = jitter.apply(Duration.ofMillis(millis), settings.jitter()).toMillis();
        return Math.max(1, Math.min(chosen, millis));
    }

    /** A value as Redis holds it. */
    public static final class Content {
        public final byte[] bytes;
        public final long freshMillis;

        /** The Redis TTL; 0 for none. */
        public final long ttlMillis;

        private Content(byte[] bytes, long freshMillis, long ttlMillis) {
            this.bytes = bytes;
            this.freshMillis = freshMillis;
            this.ttlMillis = ttlMillis;
        }

        /** The write that succeeds only while {@code guard} holds {@code fence}. */
        public Request storeIf(Key key, Key guard, byte[] fence) {
            return Request.of(Script.STORE, key, guard, fence, bytes, ttlMillis);
        }
    }
}
