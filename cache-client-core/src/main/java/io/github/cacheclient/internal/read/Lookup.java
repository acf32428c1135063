package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.fleet.Generation;
import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.tag.Stamp;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TaggedEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at one key: the requests for its content and its tags' versions, and what their replies mean. */
final class Lookup<ID, V> implements Supplier<KeyState> {
    private final FetchStep step;
    private final Read<ID, V> read;
    private final KeyRead<ID> key;
    private final KeyState.Fetch state;

    /** Whether this look counts as a hit or a miss. */
    private final boolean counted;

    /** The reader's own tags, then those that only the entry was seen to have. */
    private final List<Tag> tags;

    /** The outcome of the claim that went out with this look; null if none did. */
    private final @Nullable Supplier<KeyState> claimed;

    private final WriteBacks.@Nullable Pending writeBack;
    private final @Nullable LocalFill fill;
    private final PendingReply content;
    private final List<PendingReply> versions;
    private final @Nullable PendingReply sideKey;

    Lookup(
            FetchStep step,
            Read<ID, V> read,
            KeyRead<ID> key,
            int expectedBytes,
            @Nullable Supplier<KeyState> claimed,
            Round round) {
        this.step = step;
        this.read = read;
        this.key = key;
        this.state = (KeyState.Fetch) key.state;
        boolean first = state.look() == KeyState.Fetch.Look.FIRST;
        this.counted = first && read.purpose.servesCaller();
        this.tags = state.entrysTags().isEmpty()
                ? key.tags
                : Stream.concat(key.tags.stream(), state.entrysTags().stream()).toList();
        this.claimed = claimed;
        this.writeBack = step.writeBacks.of(key.key);
        // What a write-back supplies has no TTL in Redis yet, so the local tier could not tell when it expires.
        this.fill = read.purpose.servesCaller() && writeBack == null
                ? LocalFill.reserve(step.redis, step.localTiers, read, key.key, tags)
                : null;
        this.content = round.await(step.redis.send(
                state.look() == KeyState.Fetch.Look.BY_GET
                        ? Request.of("GET", key.key)
                        : Request.get(key.key, expectedBytes)));
        this.versions = tags.isEmpty() ? List.of() : new ArrayList<>(tags.size());
        for (int i = 0; i < tags.size(); i++) {
            versions.add(round.await(step.tagVersions.read(tags.get(i))));
        }
        if (fill != null) {
            round.awaitAll(List.of(fill.askTtl()));
        }
        // The first look leaves the side key alone, since most reads hit.
        this.sideKey = step.entries.interop && !first
                ? round.await(step.redis.send(Request.get(step.entries.tokenKey(key.key), 0)))
                : null;
    }

    @Override
    public KeyState get() {
        KeyState next;
        try {
            next = outcome();
        } catch (RedisFailure e) {
            next = new KeyState.Claim(Miss.OUTAGE);
        } finally {
            if (fill != null) {
                fill.cancel();
            }
        }
        if (next instanceof KeyState.Fetch) {
            return next;
        }
        if (next instanceof KeyState.Done hit && counted) {
            read.count(Count.HITS);
            if (hit.value() == null) {
                read.count(Count.ABSENCES);
            }
        } else if (counted) {
            read.count(Count.MISSES);
        } else if (state.look() == KeyState.Fetch.Look.AFTER_FAILURE && !(next instanceof KeyState.Done)) {
            throw read.excusedFailure();
        }
        return next instanceof KeyState.Done || read.purpose != Purpose.PEEK ? next : KeyState.Done.SKIPPED;
    }

    private KeyState outcome() {
        KeyState claim = claimed == null ? null : claimed.get();
        if (claim instanceof KeyState.Load) {
            read.keyspace.misses.note(true);
            return claim;
        }
        byte[] held = (byte[]) PendingReply.resultOf(content);
        // A Redis that refuses the claim, as a full one does, still serves its hits.
        boolean refused = claim instanceof KeyState.Claim;
        if (state.look() == KeyState.Fetch.Look.FIRST) {
            read.keyspace.misses.note(held == null && !refused);
        }
        return refused && held == null
                ? new KeyState.Claim(Miss.OUTAGE)
                : interpret(writeBack == null ? held : writeBack.over(held));
    }

    private KeyState interpret(byte @Nullable [] bytes) {
        Generation generation = step.generations.of(key.key);
        Stamp stamp = Stamp.of(generation.id());
        if (!key.tags.isEmpty()) {
            stamp = new Stamp(generation.id(), new LinkedHashMap<>(), new ArrayList<>());
            for (int i = 0; i < key.tags.size(); i++) {
                byte[] held = (byte[]) PendingReply.resultOf(versions.get(i));
                Long version = step.tagVersions.versionOf(tags.get(i), held);
                if (version != null) {
                    stamp.versions().put(tags.get(i), version);
                } else if (held != null && Tokens.isIntent(held)) {
                    return notAValue(tags.get(i).key(), held, stamp);
                } else {
                    stamp.unversioned().add(tags.get(i));
                }
            }
        }
        if (bytes == null) {
            byte[] side = sideKey == null ? null : (byte[]) PendingReply.resultOf(sideKey);
            return side == null
                    ? miss(Miss.Kind.EMPTY, null, stamp)
                    : notAValue(step.entries.tokenKey(key.key), side, stamp);
        }
        if (Tokens.isToken(bytes)) {
            return notAValue(key.key, bytes, stamp);
        }
        read.keyspace.sawValue(key.key, bytes.length);
        TaggedEntry entry = TaggedEntry.read(bytes);
        if (!stamp.unversioned().isEmpty() || !entry.hasAll(stamp.versions())) {
            return notAValue(key.key, bytes, stamp);
        }
        if (entry.versions.size() > key.tags.size()) {
            KeyState doubt = checkEntrysOwnTags(entry, bytes, stamp);
            if (doubt != null) {
                return doubt;
            }
        }
        Stored<V> stored = step.decode(read, key.key, entry.untagged, generation);
        return stored == null ? notAValue(key.key, bytes, stamp) : found(stored, bytes, stamp);
    }

    /** A reader honours the tags that the entry's writer gave it too. Returns null if they all hold. */
    private @Nullable KeyState checkEntrysOwnTags(TaggedEntry entry, byte[] bytes, Stamp stamp) {
        Map<String, Integer> asked = new HashMap<>();
        for (int i = 0; i < tags.size(); i++) {
            asked.put(tags.get(i).name(), i);
        }
        if (!asked.keySet().containsAll(entry.versions.keySet())) {
            List<Tag> others = entry.versions.keySet().stream()
                    .map(name -> Tag.named(step.keys, name))
                    .filter(tag -> !key.tags.contains(tag))
                    .toList();
            if (others.stream().anyMatch(tag -> read.scope.hasWritten(tag.key()))) {
                return new KeyState.Claim(Miss.PRIVATE);
            }
            return state.entrysTags().isEmpty()
                    ? new KeyState.Fetch(state.look(), state.waitsInVain(), others)
                    : notAValue(key.key, bytes, stamp);
        }
        boolean hold = entry.versions.entrySet().stream().allMatch(tag -> {
            int i = Objects.requireNonNull(asked.get(tag.getKey()));
            byte[] held = (byte[]) PendingReply.resultOf(versions.get(i));
            return tag.getValue().equals(step.tagVersions.versionOf(tags.get(i), held));
        });
        return hold ? null : notAValue(key.key, bytes, stamp);
    }

    private KeyState found(Stored<V> stored, byte[] bytes, Stamp stamp) {
        long now = stored.expireAt() == Stored.NEVER ? 0 : step.redis.clockMillis(key.key);
        if (now >= stored.expireAt()) {
            return expired(
                    stored,
                    new Miss(
                            Miss.Kind.EXPIRED,
                            Fence.ofExpired(key.key, bytes, stored.expireAt()),
                            null,
                            stamp,
                            state.waitsInVain()),
                    now);
        }
        boolean keeps =
                fill != null && !content.redirected() && versions.stream().noneMatch(PendingReply::redirected);
        return KeyState.Done.found(
                fill != null && keeps ? fill.keep(read.policy.format(), stored, bytes.length, now) : stored.value());
    }

    private KeyState expired(Stored<V> stored, Miss miss, long now) {
        RegionSettings settings = read.keyspace.settings;
        Duration overdue = Duration.ofMillis(now - stored.expireAt());
        boolean refreshed = read.purpose == Purpose.GET
                && read.policy.expiresLogically()
                && overdue.compareTo(settings.maxStale()) < 0;
        if (refreshed) {
            read.refreshLater(new KeyRead<>(key.id, key.key, key.tags, new KeyState.Claim(miss)));
        } else if (!read.purpose.loadsForCaller()
                || overdue.compareTo(settings.staleIfError()) >= 0
                || !step.fallbacks.serves(
                        read,
                        Objects.requireNonNull(miss.fence()),
                        state.look() == KeyState.Fetch.Look.AFTER_FAILURE)) {
            return claim(miss);
        }
        if (counted || !refreshed) {
            read.count(Count.STALE_SERVES);
        }
        return KeyState.Done.found(stored.value());
    }

    private KeyState notAValue(Key holder, byte[] bytes, Stamp stamp) {
        if (Tokens.isIntent(bytes)) {
            return new KeyState.Claim(
                    new Miss(Miss.Kind.INTENT, Fence.ofToken(holder, bytes), null, Stamp.NONE, state.waitsInVain()));
        }
        if (!Tokens.isToken(bytes)) {
            return miss(Miss.Kind.UNUSABLE, Fence.ofUnusable(holder, bytes), stamp);
        }
        return miss(Tokens.isLease(bytes) ? Miss.Kind.LEASE : Miss.Kind.MARKER, Fence.ofToken(holder, bytes), stamp);
    }

    private KeyState miss(Miss.Kind kind, @Nullable Fence fence, Stamp stamp) {
        return claim(new Miss(kind, fence, kind == Miss.Kind.LEASE ? fence : null, stamp, state.waitsInVain()));
    }

    private KeyState claim(Miss miss) {
        boolean filtered = read.purpose.loadsForCaller()
                && read.keyspace.settings.bloom() != null
                && (counted || state.look() == KeyState.Fetch.Look.AFTER_INTENT);
        return filtered ? new KeyState.Filter(miss) : new KeyState.Claim(miss);
    }
}
