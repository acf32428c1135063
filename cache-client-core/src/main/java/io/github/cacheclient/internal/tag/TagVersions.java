package io.github.cacheclient.internal.tag;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Reads, creates and prolongs the versions of tags. */
public final class TagVersions {
    private static final int RECENT_READS = 64;

    /** An entry with no TTL misses once nothing with its tags has been stored for twice this. */
    private static final long LONGEST_NEED_MILLIS = TimeUnit.DAYS.toMillis(30);

    private final Redis redis;
    private final Generations generations;

    /** The last read of some tags. A tag that many entries share would otherwise be read once for each of them. */
    private final AtomicReferenceArray<@Nullable PendingReply> recent = new AtomicReferenceArray<>(RECENT_READS);

    public TagVersions(Redis redis, Generations generations) {
        this.redis = redis;
        this.generations = generations;
    }

    /**
     * Returns the tag's version, given what its key holds; null if it has none. The key's own generation is part of the
     * version, so a lost eviction of the tag is made good for its entries under every prefix and on every master.
     */
    public @Nullable Long versionOf(Tag tag, byte @Nullable [] held) {
        Long stored = held != null && held.length == Tag.VERSION_LENGTH ? Tag.versionAt(held, 0) : null;
        return stored == null ? null : stored + generations.of(tag.key()).id();
    }

    /** Reads a tag's key. It shares another caller's request only if that has not been sent, and so cannot be too old. */
    public PendingReply read(Tag tag) {
        int slot = Math.floorMod(tag.key().hashCode(), RECENT_READS);
        PendingReply last = recent.get(slot);
        if (last != null && last.isUnsent() && last.key().equals(tag.key())) {
            return last;
        }
        PendingReply reply = redis.send(Request.get(tag.key(), Tag.VERSION_LENGTH));
        recent.set(slot, reply);
        return reply;
    }

    /**
     * Gives each of the stamp's unversioned tags a version, for an entry that will live {@code ttlMillis}. The future
     * yields null if one cannot be had, as while a transaction is evicting the tag.
     *
     * @param sent the requests of this round trip, which stamps with the same tag share
     */
    public CompletableFuture<@Nullable Stamp> complete(Stamp stamp, long ttlMillis, Map<Tag, PendingReply> sent) {
        List<PendingReply> replies = new ArrayList<>();
        for (Tag tag : stamp.unversioned()) {
            replies.add(sent.computeIfAbsent(
                    tag,
                    unused ->
                            redis.send(Request.of(Script.TAG_VERSION, tag.key(), need(ttlMillis), Tag.newVersion()))));
        }
        return Futures.all(replies).thenApply(done -> {
            Map<Tag, Long> versions = new LinkedHashMap<>(stamp.versions());
            for (int i = 0; i < replies.size(); i++) {
                Long version = versionOf(stamp.unversioned().get(i), (byte[])
                        Replies.list(replies.get(i).join()).get(0));
                if (version == null) {
                    return null;
                }
                versions.put(stamp.unversioned().get(i), version);
            }
            return new Stamp(stamp.generation(), versions, List.of());
        });
    }

    /** Returns the request that makes a tag's version, if it has one, outlive an entry with that TTL; 0 stands for none. */
    public static Request prolong(Tag tag, long ttlMillis) {
        return Request.of(Script.TAG_VERSION, tag.key(), need(ttlMillis), "");
    }

    private static long need(long ttlMillis) {
        return ttlMillis == 0 ? LONGEST_NEED_MILLIS : ttlMillis;
    }
}
