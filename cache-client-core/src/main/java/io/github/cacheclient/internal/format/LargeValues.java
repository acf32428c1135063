package io.github.cacheclient.internal.format;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spares decoding a large value that is read again and again: when Redis returns the very same bytes, the caller gets a
 * copy of what they decoded to before. Redis is still asked every time, so this cannot be stale.
 */
public final class LargeValues {
    private static final int MIN_BYTES = 4_096;

    /** Planning a copy costs about one decoding, so a value must earn it. */
    private static final int READS_BEFORE_KEEPING = 8;

    private static final int ENTRY_BYTES = 512;

    private final long maxBytes = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 32);
    private final Cache<Object, Entry> entries = Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher((Object key, Entry entry) -> ENTRY_BYTES + (entry.kept == null ? 0 : entry.kept.heapBytes))
            .expireAfterAccess(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();

    /** Returns what {@link StoredFormat#read} would. */
    @SuppressWarnings("unchecked") // What is kept serves only the type that decoded it.
    public <V> Stored<V> read(Object key, StoredFormat<V> type, byte[] content, boolean expectEnvelope) {
        if (content.length < MIN_BYTES || content.length > maxBytes / 8) {
            return type.read(content, expectEnvelope);
        }
        Entry entry = entries.get(key, unused -> new Entry(null));
        Kept kept = entry.kept;
        if (kept != null && kept.isFor(type, content, expectEnvelope)) {
            return (Stored<V>) kept.copies.get();
        }
        Stored<V> stored = type.read(content, expectEnvelope);
        if (kept != null) {
            entries.asMap().replace(key, entry, new Entry(null));
        } else if (entry.reads.incrementAndGet() == READS_BEFORE_KEEPING && stored.value() != null) {
            Kept made = new Kept(type, content, expectEnvelope, stored, type.copier(stored));
            entries.asMap().replace(key, entry, new Entry(made));
            return (Stored<V>) made.copies.get();
        }
        return stored;
    }

    /** Frees what has not been read for a minute. */
    public void cleanUp() {
        entries.cleanUp();
    }

    private static final class Entry {
        final AtomicInteger reads = new AtomicInteger();
        final @Nullable Kept kept;

        Entry(@Nullable Kept kept) {
            this.kept = kept;
        }
    }

    private static final class Kept {
        final StoredFormat<?> type;
        final byte[] content;
        final boolean expectEnvelope;
        final Supplier<? extends Stored<?>> copies;
        final int heapBytes;

        <V> Kept(StoredFormat<V> type, byte[] content, boolean expectEnvelope, Stored<V> stored, Copies<V> values) {
            long expireAt = stored.expireAt();
            Supplier<V> decoder = stored.decoder();
            this.type = type;
            this.content = content;
            this.expectEnvelope = expectEnvelope;
            this.copies = () -> new Stored<>(values.source().get(), expireAt, decoder);
            this.heapBytes = Math.toIntExact(content.length + values.heapBytes());
        }

        boolean isFor(StoredFormat<?> wanted, byte[] bytes, boolean envelope) {
            return type == wanted && expectEnvelope == envelope && Arrays.equals(content, bytes);
        }
    }
}
