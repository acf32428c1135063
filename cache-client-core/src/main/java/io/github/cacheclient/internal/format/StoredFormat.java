package io.github.cacheclient.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.Copier;
import io.github.cacheclient.internal.codec.Decoded;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.HeapLimit;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.codec.json.JsonBinding;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stored format for one declared type. Immutable, and its variants are cheap to make.
 *
 * @param <V> the declared type
 */
public final class StoredFormat<V> {
    static final int MAX_BYTES = GraphCheck.MAX_BYTES;
    /** Starts an absence that holds in one generation. */
    static final String ABSENCE = "!none1:";

    /**
     * What the variants share.
     *
     * @param marked null under a user's own codec
     * @param interop whether to write only what other programs can read
     */
    record Entries<V>(
            Type type,
            UnmarkedEntries<V> unmarked,
            @Nullable MarkedEntries<V> marked,
            boolean interop) {}

    private final Entries<V> entries;
    private final ValueFormat form;
    private final long generation;
    private final boolean markedOnly;

    StoredFormat(Entries<V> entries) {
        this(entries, ValueFormat.AUTO, Mark.NO_GENERATION, false);
    }

    private StoredFormat(Entries<V> entries, ValueFormat form, long generation, boolean markedOnly) {
        this.entries = entries;
        this.form = form;
        this.generation = generation;
        this.markedOnly = markedOnly;
    }

    /** Returns the variant that writes in the given form. Interop and a user's own codec have only text. */
    public StoredFormat<V> in(ValueFormat wanted) {
        return wanted == form ? this : new StoredFormat<>(entries, wanted, generation, markedOnly);
    }

    /** Returns the variant that writes and reads the entries of one generation, or of none for zero. Interop has none. */
    public StoredFormat<V> at(long wanted) {
        return wanted == generation || entries.interop ? this : new StoredFormat<>(entries, form, wanted, markedOnly);
    }

    /** Returns the variant to which content with no mark is undecodable, wherever it would itself have written one. */
    public StoredFormat<V> markedOnly() {
        return markedOnly || entries.interop ? this : new StoredFormat<>(entries, form, generation, true);
    }

    /** Whether a value that {@code other} has read is one that this would have read from the same content. */
    @SuppressWarnings("ReferenceEquality") // The variants of one type share one instance.
    public boolean readsLike(@Nullable StoredFormat<?> other) {
        return other != null && entries == other.entries && markedOnly == other.markedOnly;
    }

    /** Whether this is the format of exactly that declared type. */
    public boolean isFor(Type declared) {
        return entries.type == declared;
    }

    JsonBinding<V> json() {
        return Objects.requireNonNull(entries.marked).json();
    }

    /** Returns the content that says that the database has no such row. */
    public byte[] absence() {
        return generation == Mark.NO_GENERATION
                ? new byte[0]
                : (ABSENCE + Long.toHexString(Mark.hash(0, generation))).getBytes(US_ASCII);
    }

    /**
     * Returns the content for a plain value. It is never empty, and is never a lease or a marker.
     *
     * @throws CacheValueException if the value would come back changed or is past a limit
     */
    public byte[] write(V value) {
        return writeExpiring(value, Stored.NEVER);
    }

    /** Like {@link #write}, for a value that expires logically at the given epoch millisecond. */
    public byte[] writeExpiring(V value, long expireAtMillis) {
        try {
            byte[] content = encode(value, expireAtMillis);
            if (content.length > MAX_BYTES) {
                throw UnstorableValue.tooLarge();
            } else if (!BinaryHeader.starts(content)) {
                HeapLimit.checkText(content, 0);
            }
            return content;
        } catch (UnstorableValue refusal) {
            throw refusal.about(entries.type);
        } catch (StackOverflowError e) {
            throw new UnstorableValue("is cyclic or nested too deeply for the codec").about(entries.type);
        } catch (CacheValueException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new CacheValueException("Cannot cache " + entries.type.getTypeName() + ": the codec failed.", e);
        }
    }

    private byte[] encode(V value, long expireAt) {
        MarkedEntries<V> marked = entries.marked;
        if (marked != null && !entries.interop) {
            return marked.write(value, expireAt, form, generation);
        }
        byte[] text = entries.unmarked.write(value, expireAt);
        if (marked != null && entries.unmarked.binding() != marked.json()) {
            // Turning interop off must not turn a value that was cached into an error.
            marked.requireStorable(value);
        }
        return generation == Mark.NO_GENERATION ? text : Mark.append(text, Mark.ofGeneration(generation));
    }

    /**
     * Decodes content that is not a lease or a marker. Any runtime exception means that it is undecodable.
     *
     * @param expectEnvelope whether the reader's strategy writes envelopes; consulted only for another program's text
     *     that could be taken either way
     */
    public Stored<V> read(byte[] content, boolean expectEnvelope) {
        if (content.length > MAX_BYTES) {
            throw UnstorableValue.tooLarge();
        }
        try {
            return decode(content, expectEnvelope);
        } catch (StackOverflowError e) {
            throw new UnstorableValue("is nested too deeply");
        }
    }

    private Stored<V> decode(byte[] content, boolean expectEnvelope) {
        MarkedEntries<V> marked = entries.marked;
        if (content.length == 0 || content[0] == '!') {
            if (marked != null && BinaryHeader.starts(content)) {
                return marked.readBinary(content, generation);
            }
            requireTrusted((content.length == 0 && !markedOnly) || Arrays.equals(content, absence()));
            return new Stored<>(null, Stored.NEVER, null);
        }
        HeapLimit.checkText(content, 0);
        long mark = Mark.find(content);
        if (mark == Mark.NONE) {
            requireTrusted(!markedOnly || (marked == null && generation == Mark.NO_GENERATION));
        } else if (marked != null) {
            return marked.readJson(content, mark, generation);
        } else {
            requireTrusted(mark == Mark.ofGeneration(generation));
        }
        return entries.unmarked.read(content, mark != Mark.NONE, expectEnvelope);
    }

    private static void requireTrusted(boolean trusted) {
        if (!trusted) {
            throw new UnstorableValue("is of another generation, or in a form that this reader does not take");
        }
    }

    /**
     * Takes ownership of a stored value, which is not an absence, and returns a thread-safe source of callers' own
     * copies of it. Only what is deeply immutable, or a constant, is shared.
     */
    public Copies<V> copier(Stored<V> stored) {
        Decoded decoded = stored.decoded();
        List<Object> constants = decoded == null ? List.of() : decoded.constants();
        Copier.Plan<V> plan =
                Copier.of(Objects.requireNonNull(stored.value()), constants, Objects.requireNonNull(stored.decoder()));
        return new Copies<>(
                decoded == null || constants.isEmpty()
                        ? plan.source()
                        : new Copies.WithConstants<>(plan.source(), decoded.constantsUnchanged()),
                plan.heapBytes());
    }
}
