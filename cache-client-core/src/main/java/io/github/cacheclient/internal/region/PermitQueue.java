package io.github.cacheclient.internal.region;

import io.github.cacheclient.internal.redis.Key;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The callers that wait for a load permit, in the order of their arrival, and the forecast of a newcomer's wait. Each
 * operation takes constant time, however many wait. Its {@link LoadCap} guards it.
 */
final class PermitQueue {
    /** A queue that has not been empty for this long is overload, not a burst, and its pace means something. */
    private static final long STANDING_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** The pace is that of about the last ten seconds. */
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Set<Permit> all = new LinkedHashSet<>();
    private final Map<String, Set<Permit>> byPrefix = new LinkedHashMap<>();
    private final Map<Key, Integer> callersByKey = new HashMap<>();
    private long windowStart;
    private long served;

    int size() {
        return all.size();
    }

    /** How many loads it would take to answer everyone, since callers who wait for one key share a load. */
    int loads() {
        return callersByKey.size();
    }

    void add(Permit permit, long now) {
        if (all.isEmpty()) {
            windowStart = now;
            served = 0;
            byPrefix.clear();
            callersByKey.clear();
        }
        all.add(permit);
        byPrefix.computeIfAbsent(permit.prefix, unused -> new LinkedHashSet<>()).add(permit);
        callersByKey.merge(permit.key, 1, Integer::sum);
    }

    void remove(Permit permit, boolean granted) {
        byPrefix.computeIfPresent(permit.prefix, (unused, same) -> same.remove(permit) && same.isEmpty() ? null : same);
        if (all.remove(permit)) {
            callersByKey.computeIfPresent(permit.key, (unused, callers) -> callers > 1 ? callers - 1 : null);
            served += granted ? 1 : 0;
        }
    }

    Permit first() {
        return all.iterator().next();
    }

    /** Returns the first caller whose prefix is none of {@code busy}. */
    @Nullable
    Permit firstOutside(Set<String> busy) {
        for (Map.Entry<String, Set<Permit>> waiting : byPrefix.entrySet()) {
            if (!busy.contains(waiting.getKey()) && !waiting.getValue().isEmpty()) {
                return waiting.getValue().iterator().next();
            }
        }
        return null;
    }

    /** Returns how long a caller for {@code key} can expect to wait; zero while there is too little to go by. */
    long expectedWait(Key key, int permits, long now) {
        long window = now - windowStart;
        if (all.isEmpty() || window < STANDING_NANOS || callersByKey.containsKey(key)) {
            return 0;
        }
        // If no load has ended yet, all of them may be about to.
        double nanosPerLoad = (double) window / Math.max(permits, served);
        if (window > WINDOW_NANOS && served > 2L * permits) {
            windowStart += window / 2;
            served /= 2;
        }
        return (long) (nanosPerLoad * loads());
    }
}
