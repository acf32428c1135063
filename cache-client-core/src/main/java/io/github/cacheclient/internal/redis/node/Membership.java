package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Roster;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * This instance's entry in one master's list of those who keep local copies. Writers wait for whoever is on that list, so
 * a proof of delivery counts only if every writer must have seen the entry by the time that its canary was sent.
 */
final class Membership {
    private final LocalTierKeys keys;
    private final IntSupplier home;

    /** When Redis confirmed the first of an unbroken run of renewals; null if the last one failed. */
    private volatile @Nullable Long listedSince;

    private volatile long lastRenewal;

    Membership(LocalTierKeys keys, IntSupplier home) {
        this.keys = keys;
        this.home = home;
    }

    Request renewal(long now, List<Key> prefixes) {
        return Roster.update(
                keys.members(Math.max(0, home.getAsInt())),
                LocalTierKeys.MEMBERS_TTL,
                Map.of(keys.instance(), LocalTierKeys.field(now, prefixes)));
    }

    /** Notes the reply to a renewal. The run is broken if the entry was gone, or a writer could take it for lapsed. */
    void renewed(long sentAt, @Nullable Object reply) {
        long now = System.nanoTime();
        if (listedSince == null || Replies.isYes(reply) || now - lastRenewal >= LocalTierKeys.PROOF.toNanos()) {
            listedSince = now;
        }
        lastRenewal = sentAt;
    }

    void lapse() {
        listedSince = null;
    }

    boolean isListed() {
        return listedSince != null;
    }

    boolean wasKnownAt(long time) {
        Long since = listedSince;
        return since != null && time - since >= LocalTierKeys.JOIN_DELAY.toNanos();
    }

    /** Returns the answer to a writer's signal; null if it needs none. */
    @Nullable
    Request acknowledgement(Key announced) {
        LocalTierKeys.Signal signal = keys.signalIn(announced);
        return signal == null || signal.writer().equals(keys.instance())
                ? null
                : Roster.update(
                        keys.acknowledgements(Math.max(0, home.getAsInt()), signal.writer()),
                        LocalTierKeys.ACKNOWLEDGEMENTS_TTL,
                        Map.of(keys.instance(), signal.round()));
    }
}
