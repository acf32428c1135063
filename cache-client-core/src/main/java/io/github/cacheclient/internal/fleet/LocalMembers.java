package io.github.cacheclient.internal.fleet;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Roster;
import io.github.cacheclient.internal.redis.node.LocalTierKeys;
import io.github.cacheclient.internal.redis.node.Redis;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The other instances that keep local copies of one master's keys, as this one last read them.
 *
 * <p>A member renews its field before each proof of delivery, so one whose field has stood still for a second serves
 * nothing. One that joins, or comes back, waits a moment before it serves, so a reading stays good for that long. One
 * whose field Redis has dropped is remembered until its proof must have lapsed.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A field that is not removed now is removed by a later reading.
final class LocalMembers {
    private static final long GOOD_NANOS = LocalTierKeys.JOIN_DELAY.toNanos() / 2;
    private static final long PROOF_NANOS = LocalTierKeys.PROOF.toNanos();
    private static final long FORGET_NANOS = Duration.ofSeconds(10).toNanos();
    private static final String MISSING = "";

    private final Redis redis;
    private final Key hash;
    private final String self;
    private final Acknowledgements acknowledgements;

    /** Those whose proofs may still hold, with the prefixes that each serves. */
    private volatile Map<String, List<Key>> serving = Map.of();

    private final Map<String, Member> members = new HashMap<>();
    private volatile @Nullable Reading latest;

    /** A member's field, and since when it has been that. */
    private record Member(String field, List<Key> prefixes, long since) {}

    /** A request for the members. Its future yields when the answer came, and never fails. */
    record Reading(long sentAt, CompletableFuture<Long> answeredAt) {}

    LocalMembers(Redis redis, Time time, LocalTierKeys keys, int homeSlot) {
        this.redis = redis;
        this.hash = keys.members(homeSlot);
        this.self = keys.instance();
        this.acknowledgements = new Acknowledgements(redis, time, keys, homeSlot, this);
    }

    Reading recentReading() {
        Reading reading = latest;
        return reading != null && System.nanoTime() - reading.sentAt < GOOD_NANOS ? reading : refresh();
    }

    Reading refresh() {
        long sentAt = System.nanoTime();
        Reading reading = new Reading(sentAt, redis.send(Roster.read(hash)).handle((reply, failure) -> {
            if (failure == null) {
                adopt(Roster.of(reply).fields(), sentAt);
            }
            return System.nanoTime();
        }));
        latest = reading;
        return reading;
    }

    private synchronized void adopt(Map<String, String> fields, long sentAt) {
        long now = System.nanoTime();
        Map<String, String> all = new HashMap<>(fields);
        serving.keySet().forEach(id -> all.putIfAbsent(id, MISSING));
        all.remove(self);
        members.keySet().retainAll(all.keySet());
        Map<String, List<Key>> live = new HashMap<>();
        all.forEach((id, field) -> {
            Member old = members.get(id);
            Member member = old != null && old.field.equals(field)
                    ? old
                    : new Member(
                            field,
                            old != null && field.equals(MISSING) ? old.prefixes : LocalTierKeys.prefixesIn(field),
                            now);
            members.put(id, member);
            if (sentAt - member.since < PROOF_NANOS && !member.prefixes.isEmpty()) {
                live.put(id, member.prefixes);
            } else if (sentAt - member.since > FORGET_NANOS) {
                redis.send(Roster.update(hash, LocalTierKeys.MEMBERS_TTL, Map.of(id, "")));
            }
        });
        serving = live;
    }

    /**
     * Returns a future for the members that serve a prefix which a change, confirmed just now, {@code concerns}.
     *
     * @param reading one that was sent with the change, or just before it
     */
    CompletableFuture<@Nullable Void> dropped(Reading reading, Predicate<Key> concerns) {
        long confirmedAt = System.nanoTime();
        return reading.answeredAt
                .thenCompose(answeredAt ->
                        confirmedAt - answeredAt < GOOD_NANOS ? reading.answeredAt : sentSince(confirmedAt).answeredAt)
                .thenCompose(read -> {
                    Map<String, List<Key>> now = serving;
                    List<String> concerned = now.isEmpty()
                            ? List.of()
                            : now.entrySet().stream()
                                    .filter(member -> member.getValue().stream().anyMatch(concerns))
                                    .map(Map.Entry::getKey)
                                    .toList();
                    return concerned.isEmpty() ? Futures.done() : acknowledgements.await(concerned, confirmedAt);
                });
    }

    private Reading sentSince(long time) {
        Reading reading = recentReading();
        return reading.sentAt - time > -GOOD_NANOS ? reading : refresh();
    }

    boolean isServing(String member) {
        return serving.containsKey(member);
    }
}
