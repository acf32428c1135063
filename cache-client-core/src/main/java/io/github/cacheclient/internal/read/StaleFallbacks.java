package io.github.cacheclient.internal.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.region.Backoff;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when an expired value is served under {@code stale-if-error}: after a failed load, and for a pause after that. */
final class StaleFallbacks {
    private static final Logger log = LoggerFactory.getLogger(StaleFallbacks.class);
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 4_000;

    private final Time time;
    private final Backoff failureLog;

    /** The pauses go by the expired value, so one that has been replaced starts afresh. */
    private final Cache<String, Backoff> pauses =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

    StaleFallbacks(Time time) {
        this.time = time;
        this.failureLog = new Backoff(time, 0, 0, 0);
    }

    /** Says whether to serve the expired value that the read has just seen in Redis, instead of loading. */
    boolean serves(Read<?, ?> read, Fence expired, boolean afterFailure) {
        if (!afterFailure) {
            read.mayFallBack();
            Backoff pause = pauses.getIfPresent(expired.name);
            return pause != null && !pause.isOver();
        }
        Backoff pause = Objects.requireNonNull(
                pauses.get(expired.name, unused -> new Backoff(time, 0, FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS)));
        // All who shared the load come here, and it is one failure.
        if (pause.claim(FIRST_PAUSE_MILLIS)) {
            pause.failed();
        }
        if (failureLog.claim(1_000)) {
            log.warn(
                    "The load of {} failed, so its expired value is served. This is logged once a second at most.",
                    expired.key,
                    read.excused());
        }
        return true;
    }
}
