package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.Roster;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The keys and times on which writers and the instances with a local tier agree. Each master has its own of each key. */
public final class LocalTierKeys {
    /** A proof of delivery lasts this long from the sending of its canary. */
    public static final Duration PROOF = Duration.ofSeconds(1);

    /** A member is listed for this long before its first canary counts, so a writer's list may be that old. */
    public static final Duration JOIN_DELAY = Duration.ofMillis(100);

    public static final Duration MEMBERS_TTL = Duration.ofMinutes(1);

    static final Duration ACKNOWLEDGEMENTS_TTL = Duration.ofSeconds(10);

    final Key signals;

    private final String instance;
    private final Key members;
    private final Key acknowledgements;
    private final AtomicLong rounds = new AtomicLong();

    /** A writer's request that members acknowledge what it has changed so far. */
    record Signal(String writer, String round) {}

    LocalTierKeys(Keys keys, String instance) {
        this.instance = instance;
        this.members = keys.own("local-members");
        this.signals = keys.own("local-signal:");
        this.acknowledgements = keys.own("local-acks:");
    }

    public String instance() {
        return instance;
    }

    /** Returns the hash with a field for each member. */
    public Key members(int home) {
        return HomeSlots.keyAt(members, home);
    }

    /** Returns a member's field, which changes with each {@code renewal}. */
    static String field(long renewal, List<Key> prefixes) {
        return renewal + " "
                + Roster.join(prefixes.stream()
                        .map(prefix -> new String(prefix.bytes, StandardCharsets.ISO_8859_1))
                        .toList());
    }

    public static List<Key> prefixesIn(String field) {
        return Roster.split(field).stream()
                .map(prefix -> new Key(prefix.getBytes(StandardCharsets.ISO_8859_1)))
                .toList();
    }

    public long nextRound() {
        return rounds.incrementAndGet();
    }

    public Key signal(int home, long round) {
        return HomeSlots.keyAt(signals.plus(instance + ":" + round + ":"), home);
    }

    /** Returns null for a key under {@link #signals} that is not a signal's. */
    @Nullable
    Signal signalIn(Key announced) {
        String[] parts = new String(
                        announced.bytes,
                        signals.length(),
                        announced.length() - signals.length(),
                        StandardCharsets.UTF_8)
                .split(":", -1);
        return parts.length == 3 ? new Signal(parts[0], parts[1]) : null;
    }

    /** Returns the hash in which each member tells {@code writer} the last of its rounds that it has heard of. */
    public Key acknowledgements(int home, String writer) {
        return HomeSlots.keyAt(acknowledgements.plus(writer), home);
    }
}
