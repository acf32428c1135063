package io.github.cacheclient.internal.format;

import io.github.cacheclient.internal.codec.Decoded;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a key held: a value or a cached absence, and when it logically expires.
 *
 * @param <V> the declared type
 */
public final class Stored<V> {
    /** The {@link #expireAt} of content that is not an envelope. */
    public static final long NEVER = Long.MAX_VALUE;

    private final @Nullable V value;
    private final long expireAt;
    private final @Nullable Supplier<V> decoder;
    private final @Nullable Decoded decoded;

    Stored(@Nullable V value, long expireAt, @Nullable Supplier<V> decoder) {
        this(value, expireAt, decoder, null);
    }

    Stored(@Nullable V value, long expireAt, @Nullable Supplier<V> decoder, @Nullable Decoded decoded) {
        this.decoded = decoded;
        this.value = value;
        this.expireAt = expireAt;
        this.decoder = decoder;
    }

    /** Returns the value, or null if the database has no such row. */
    public @Nullable V value() {
        return value;
    }

    /** Returns the logical expiry in epoch milliseconds, or {@link #NEVER}. */
    public long expireAt() {
        return expireAt;
    }

    /** Returns what decodes the same text again; null for an absence. */
    @Nullable
    Supplier<V> decoder() {
        return decoder;
    }

    /** Returns what is known of the value's constants; null for content with no mark, which has none. */
    @Nullable
    Decoded decoded() {
        return decoded;
    }
}
