package io.github.cacheclient.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.internal.format.Copies;
import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Tracking;
import io.github.cacheclient.internal.tag.Tag;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Copies of what Redis holds under one prefix. It is filled only by reads from Redis, and an entry is served only while the
 * tracking of the link that read it is proven, and until the key's own expiry, which Redis may announce late.
 *
 * <p>A reader puts a placeholder before it asks Redis, and afterwards replaces only that placeholder. An invalidation
 * that overtakes the reply removes the placeholder, so the reply is dropped.
 */
public final class LocalTier {
    /** The heap that an entry takes besides its key and value. */
    private static final int ENTRY_BYTES = 256;

    private static final long LONGEST_MILLIS = TimeUnit.DAYS.toMillis(1);

    /** Whole numbers as {@code Long.toString} writes them, up to 19 digits. */
    private static final Pattern NUMBER = Pattern.compile("0|-?[1-9][0-9]{0,18}");

    @SuppressWarnings("UnnecessaryLambda") // Told by its identity.
    private static final Supplier<@Nullable Object> ABSENCE = () -> null;

    public final Key prefix;

    private final boolean plainKeys;
    private final Cache<Object, Entry> entries;
    private final NumberIndex numbers;

    /** Whether the tier has run out of room. Every hit must then reach Caffeine, which chooses what to keep by them. */
    private volatile boolean full;

    /** With {@code plainKeys}, a key is the prefix and then the id's text in UTF-8, whoever asks. */
    public LocalTier(Key prefix, boolean plainKeys, long maxBytes) {
        this.prefix = prefix;
        this.plainKeys = plainKeys;
        this.numbers = new NumberIndex(plainKeys ? maxBytes / ENTRY_BYTES : 0);
        this.entries = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .weigher((Object name, Entry entry) -> entry.heapBytes)
                .evictionListener((name, entry, cause) -> evicted(entry))
                .executor(Runnable::run)
                .build();
    }

    private void evicted(@Nullable Entry entry) {
        full = true;
        numbers.remove(entry);
    }

    /** What a key's entry is found by: the id where that will do, so that a hit need not make the key. */
    public Object nameOf(Key key) {
        return plainKeys
                ? nameOfText(new String(
                        Request.bytes(key), prefix.length(), key.length() - prefix.length(), StandardCharsets.UTF_8))
                : key;
    }

    /** The same as {@link #nameOf} the id's key; null if it takes the key to tell. */
    public @Nullable Object nameOfId(@Nullable Object id) {
        if (!plainKeys) {
            return null;
        }
        if (id instanceof Integer number) {
            return number.longValue();
        }
        return id instanceof Long ? id : id instanceof String text ? nameOfText(text) : null;
    }

    /** The ids 7, 7L and "7" have one key, so they must have one name. */
    private static Object nameOfText(String id) {
        try {
            boolean number =
                    !id.isEmpty() && id.charAt(0) <= '9' && NUMBER.matcher(id).matches();
            return number ? (Object) Long.valueOf(id) : id;
        } catch (NumberFormatException beyondLong) {
            return id;
        }
    }

    /**
     * Returns the source of a caller's own copies of the value, which yields null for "no such row"; null on a miss.
     *
     * @param tags what the entry must have among its tags
     * @param changed says whether the caller's transaction has evicted a tag's key; null outside a transaction
     */
    @SuppressWarnings("unchecked") // An entry serves only the type that filled it.
    public <V> @Nullable Supplier<@Nullable V> get(
            Object name, StoredFormat<V> type, List<Tag> tags, @Nullable Predicate<Key> changed) {
        long now = System.nanoTime();
        Entry indexed = !full && name instanceof Long id ? numbers.get(id) : null;
        Entry entry = indexed != null ? indexed : entries.getIfPresent(name);
        boolean serves = entry != null
                && entry.serves(type, tags, now)
                && (changed == null || entry.tags.stream().noneMatch(tag -> changed.test(tag.key)));
        return entry != null && serves ? (Supplier<@Nullable V>) entry.copies : null;
    }

    public static boolean isAbsence(Supplier<?> copies) {
        return copies == ABSENCE;
    }

    /** Call before asking Redis. Returns the placeholder to {@link #fill} or {@link #cancel}, if the key may be kept. */
    public @Nullable Entry reserve(Key key, StoredFormat<?> type, List<Tag> tags, @Nullable Tracking tracking) {
        long now = System.nanoTime();
        if (tracking == null || !tracking.proven(now) || !key.startsWith(prefix) || !tracking.covers(key)) {
            return null;
        }
        // Readers share a placeholder; if each replaced the last, a hot key would never be filled.
        Entry entry = entries.asMap().compute(nameOf(key), (name, old) -> {
            if (old != null && (old.serves(type, tags, now) || (old.type == null && old.tracking == tracking))) {
                return old;
            }
            numbers.remove(old);
            return new Entry(name, tracking, null, ABSENCE, List.of(), heapOf(key, 0), 0);
        });
        return entry.type == null ? entry : null;
    }

    /**
     * Keeps what Redis answered, and returns the reader's own copy.
     *
     * @param freshMillis how long it had left at {@code askedAt}
     */
    public <V> @Nullable V fill(
            Key key,
            Entry placeholder,
            StoredFormat<V> type,
            Stored<V> stored,
            List<TagCopy> tags,
            int bytes,
            long freshMillis,
            long askedAt) {
        long life = Math.min(freshMillis, LONGEST_MILLIS);
        if (life <= 0) {
            cancel(key, placeholder);
            return stored.value();
        }
        Copies<V> copies = stored.value() == null ? null : type.copier(stored);
        int heapBytes = heapOf(
                key, Math.max(bytes, copies == null ? 0 : copies.heapBytes()) + (long) ENTRY_BYTES * tags.size());
        long expiresAt = askedAt + TimeUnit.MILLISECONDS.toNanos(life);
        Supplier<?> source = copies == null ? ABSENCE : copies.source();
        entries.asMap().computeIfPresent(nameOf(key), (name, old) -> {
            if (old != placeholder) {
                return old;
            }
            Entry filled = new Entry(name, placeholder.tracking, type, source, tags, heapBytes, expiresAt);
            if (name instanceof Long) {
                numbers.add(filled);
            }
            return filled;
        });
        return copies == null ? null : copies.source().get();
    }

    private static int heapOf(Key key, long valueBytes) {
        return (int) Math.min(Integer.MAX_VALUE, ENTRY_BYTES + 3L * key.length() + valueBytes);
    }

    /** Removes the placeholder, unless it has been filled. */
    public void cancel(Key key, Entry placeholder) {
        entries.asMap().remove(nameOf(key), placeholder);
    }

    public long size() {
        return entries.estimatedSize();
    }

    void invalidate(Key key) {
        drop(nameOf(key));
    }

    void invalidateUnder(Key cleared) {
        entries.asMap().keySet().stream()
                .filter(name -> !(name instanceof Key key) || key.startsWith(cleared))
                .forEach(this::drop);
    }

    void invalidateAll() {
        entries.asMap().keySet().forEach(this::drop);
    }

    private void drop(Object name) {
        entries.asMap().computeIfPresent(name, (unused, entry) -> {
            numbers.remove(entry);
            return null;
        });
    }

    /** A value or, without a type, a placeholder. Compared by identity. */
    public static final class Entry {
        /** The id, if that is a whole number. */
        final long number;

        private final Tracking tracking;
        private final @Nullable StoredFormat<?> type;
        private final Supplier<?> copies;
        private final List<TagCopy> tags;
        private final int heapBytes;
        private final long expiresAt;

        private Entry(
                Object name,
                Tracking tracking,
                @Nullable StoredFormat<?> type,
                Supplier<?> copies,
                List<TagCopy> tags,
                int heapBytes,
                long expiresAt) {
            this.number = name instanceof Long id ? id : 0;
            this.tracking = tracking;
            this.type = type;
            this.copies = copies;
            this.tags = tags;
            this.heapBytes = heapBytes;
            this.expiresAt = expiresAt;
        }

        private boolean serves(StoredFormat<?> wanted, List<Tag> wantedTags, long now) {
            return wanted.readsLike(type)
                    && expiresAt - now > 0
                    && tracking.proven(now)
                    && Copies.isCurrent(copies)
                    && ((tags.isEmpty() && wantedTags.isEmpty()) || tagsHold(wantedTags, now));
        }

        private boolean tagsHold(List<Tag> wanted, long now) {
            int found = 0;
            for (TagCopy tag : tags) {
                if (!tag.holds(now)) {
                    return false;
                }
                for (Tag each : wanted) {
                    found += each.key().equals(tag.key) ? 1 : 0;
                }
            }
            return found == wanted.size();
        }
    }
}
