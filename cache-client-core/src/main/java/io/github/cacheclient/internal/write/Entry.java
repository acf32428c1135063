package io.github.cacheclient.internal.write;

import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.tag.Stamp;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.tag.TaggedEntry;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A value as Redis holds it. */
public final class Entry {
    public final byte[] content;

    /** How long it counts as fresh. */
    public final long freshMillis;

    /** The Redis TTL; 0 for none. */
    public final long ttlMillis;

    private final Set<Tag> tags;
    private final long madeAt;

    Entry(byte[] content, long freshMillis, long ttlMillis) {
        this(content, freshMillis, ttlMillis, Set.of(), System.nanoTime());
    }

    private Entry(byte[] content, long freshMillis, long ttlMillis, Set<Tag> tags, long madeAt) {
        this.content = content;
        this.freshMillis = freshMillis;
        this.ttlMillis = ttlMillis;
        this.tags = tags;
        this.madeAt = madeAt;
    }

    /** Returns this entry, which has no tags yet, with those that {@code stamp} has versions of. */
    public Entry with(Stamp stamp) {
        return stamp.versions().isEmpty()
                ? this
                : new Entry(
                        TaggedEntry.write(stamp.versions(), content),
                        freshMillis,
                        ttlMillis,
                        stamp.versions().keySet(),
                        madeAt);
    }

    public Set<Tag> tags() {
        return tags;
    }

    /** Returns the write that succeeds only while the fence stands. */
    public Request storeIf(Key key, Fence fence) {
        return Request.of(Script.STORE, key, fence.key, fence.content, content, ttlLeft());
    }

    /** Returns the requests that make its tags' versions outlive it. */
    public List<Request> prolongTags() {
        return tags.isEmpty()
                ? List.of()
                : tags.stream().map(tag -> TagVersions.prolong(tag, ttlMillis)).toList();
    }

    /** A TTL is a ceiling, so the time that an entry has waited for a commit counts. */
    long ttlLeft() {
        return ttlMillis == 0 ? 0 : Math.max(1, ttlMillis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - madeAt));
    }
}
