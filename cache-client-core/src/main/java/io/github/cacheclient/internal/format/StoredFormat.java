package io.github.cacheclient.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.Copier;
import io.github.cacheclient.internal.codec.EnvelopeWriter;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.core.ResolvableType;

/**
 * The stored format for one declared type. Thread-safe.
 *
 * <p>A user's own type may look like an envelope. Where our text could be taken either way it starts with one byte of
 * JSON whitespace that says which it is, and that other programs' parsers skip.
 *
 * @param <V> the declared type
 */
public final class StoredFormat<V> {
    static final int MAX_BYTES = GraphCheck.MAX_BYTES;

    private static final byte PLAIN = ' ';
    private static final byte ENVELOPE = '\t';

    private final Type type;
    private final CacheCodec.Binding<V> binding;
    private final Set<String> fields;

    /** Whether a plain value may have members of any name, as a map does. */
    private final boolean open;

    /** Whether a plain value may have both members of an envelope. */
    private final boolean lookalike;

    StoredFormat(Type type, CacheCodec.Binding<V> binding) {
        Class<?> raw = ResolvableType.forType(type).toClass();
        Kind kind = Kind.of(raw);
        this.type = type;
        this.binding = binding;
        this.fields = kind == Kind.BEAN ? Layout.of(raw).positions().keySet() : Set.of();
        this.open = kind == Kind.MAP
                || raw.isAssignableFrom(HashMap.class)
                || JsonNode.class.isAssignableFrom(raw)
                || (kind == Kind.BEAN && Modifier.isAbstract(raw.getModifiers()));
        this.lookalike = open || (fields.contains(Envelope.DATA) && fields.contains(Envelope.EXPIRE_TIME));
    }

    /** Returns the variant that writes in the given form. Text is the only form so far. */
    public StoredFormat<V> in(ValueFormat form) {
        return this;
    }

    /** Whether this is the format of exactly that declared type. */
    public boolean isFor(Type declared) {
        return type == declared;
    }

    /**
     * Returns the content for a plain value. It is never empty and never starts with {@code !}.
     *
     * @throws CacheValueException if the value would come back changed or is past a limit
     */
    public byte[] write(V value) {
        byte[] json = encode(() -> binding.encode(value));
        boolean ambiguous = json[0] == PLAIN || json[0] == ENVELOPE || Envelope.find(json, !lookalike) != null;
        return withinLimit(ambiguous ? marked(PLAIN, json) : json);
    }

    /** Like {@link #write}, for a value in an envelope that expires logically at the given epoch millisecond. */
    public byte[] writeExpiring(V value, long expireAtMillis) {
        byte[] json = binding instanceof EnvelopeWriter writer
                ? encode(() -> writer.encodeExpiring(value, expireAtMillis))
                : Envelope.around(encode(() -> binding.encode(value)), expireAtMillis);
        return withinLimit(lookalike ? marked(ENVELOPE, json) : json);
    }

    /**
     * Decodes content that is not a lease or a marker. Any runtime exception means that it is undecodable.
     *
     * @param expectEnvelope whether the reader's strategy writes envelopes; consulted only for another program's text
     *     that could be taken either way
     */
    public Stored<V> read(byte[] content, boolean expectEnvelope) {
        if (content.length == 0) {
            return new Stored<>(null, Stored.NEVER, null);
        }
        if (content.length > MAX_BYTES) {
            throw UnstorableValue.tooLarge();
        }
        if (content[0] == PLAIN) {
            return decode(content, 1, content.length, Stored.NEVER);
        }
        boolean marked = content[0] == ENVELOPE;
        Envelope envelope = Envelope.find(content, marked || !lookalike);
        if (envelope == null || (!marked && isPlain(envelope, content, expectEnvelope))) {
            return decode(content, 0, content.length, Stored.NEVER);
        }
        if (envelope.expireAt() == Envelope.NO_TIME) {
            throw new UnstorableValue("is an envelope whose expireTime is not a number");
        }
        return envelope.isEmpty(content)
                ? new Stored<>(null, envelope.expireAt(), null)
                : decode(content, envelope.from(), envelope.to(), envelope.expireAt());
    }

    /**
     * Takes ownership of a stored value, which is not an absence, and returns a thread-safe source of callers' own
     * copies of it. Only what is deeply immutable is shared.
     */
    public Copies<V> copier(Stored<V> stored) {
        Copier.Plan<V> plan =
                Copier.of(Objects.requireNonNull(stored.value()), Objects.requireNonNull(stored.decoder()));
        return new Copies<>(plan.source(), plan.heapBytes());
    }

    /** Decides about unmarked text of envelope shape. In doubt it throws, since a miss is never wrong. */
    private boolean isPlain(Envelope shape, byte[] content, boolean expectEnvelope) {
        boolean couldBePlain = shape.hasData() ? lookalike : (open || fields.contains(Envelope.EXPIRE_TIME));
        if (!couldBePlain) {
            return false;
        }
        boolean couldBeEnvelope = open || !shape.hasData() || fields.contains(shape.firstMemberOfData(content));
        if (couldBeEnvelope != expectEnvelope) {
            throw new UnstorableValue("could be a value or an envelope");
        }
        return !couldBeEnvelope;
    }

    private Stored<V> decode(byte[] content, int from, int to, long expireAt) {
        Supplier<V> decoder = () -> binding.decode(content, from, to - from);
        try {
            return new Stored<>(Objects.requireNonNull(decoder.get(), "Stored null"), expireAt, decoder);
        } catch (StackOverflowError e) {
            throw new UnstorableValue("is nested too deeply");
        }
    }

    private byte[] encode(Supplier<byte[]> encoder) {
        byte[] json;
        try {
            json = encoder.get();
        } catch (UnstorableValue refusal) {
            throw refusal.about(type);
        } catch (StackOverflowError e) {
            throw new UnstorableValue("is cyclic or nested too deeply for the codec").about(type);
        } catch (CacheValueException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new CacheValueException("Cannot cache " + type.getTypeName() + ": the codec failed.", e);
        }
        if (json.length == 0 || json[0] == '!') {
            throw new UnstorableValue("was not turned into JSON by the codec").about(type);
        }
        return json;
    }

    private byte[] withinLimit(byte[] content) {
        if (content.length > MAX_BYTES) {
            throw UnstorableValue.tooLarge().about(type);
        }
        return content;
    }

    private static byte[] marked(byte mark, byte[] json) {
        byte[] content = new byte[json.length + 1];
        content[0] = mark;
        System.arraycopy(json, 0, content, 1, json.length);
        return content;
    }
}
