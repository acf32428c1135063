package io.github.cacheclient.internal.format;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Set;
import org.springframework.core.ResolvableType;

/**
 * Where the JSON of one declared type lies in an entry: alone, or in an envelope.
 *
 * <p>A user's own type may look like an envelope. Where our text could be taken either way it starts with one byte of
 * JSON whitespace that says which it is, and that other programs' parsers skip.
 */
final class TextLayout {
    static final byte PLAIN = ' ';
    private static final byte ENVELOPE = '\t';

    private final Set<String> fields;
    /** Whether a plain value may have members of any name, as a map does. */
    private final boolean open;
    /** Whether a plain value may have both members of an envelope. */
    private final boolean lookalike;

    TextLayout(Type type) {
        Class<?> raw = ResolvableType.forType(type).toClass();
        Kind kind = Kind.of(raw);
        this.fields = kind == Kind.BEAN ? Layout.of(raw).positions().keySet() : Set.of();
        this.open = kind == Kind.MAP
                || raw.isAssignableFrom(HashMap.class)
                || JsonNode.class.isAssignableFrom(raw)
                || (kind == Kind.BEAN && Modifier.isAbstract(raw.getModifiers()));
        this.lookalike = open || (fields.contains(Envelope.DATA) && fields.contains(Envelope.EXPIRE_TIME));
    }

    byte[] plain(byte[] json) {
        boolean ambiguous = json[0] == PLAIN || json[0] == ENVELOPE || Envelope.find(json, json.length, true) != null;
        return ambiguous ? prefixed(PLAIN, json) : json;
    }

    byte[] enveloped(byte[] envelope) {
        return lookalike ? prefixed(ENVELOPE, envelope) : envelope;
    }

    /**
     * Finds the value's JSON in content that is not empty.
     *
     * @param marked whether a {@link Mark} ends the content, which shows that we wrote it
     * @return an envelope that expires {@link Stored#NEVER} if the value is plain, and that has no data for an absence
     */
    Envelope locate(byte[] content, boolean marked, boolean expectEnvelope) {
        int end = content.length - (marked ? Mark.LENGTH : 0);
        if (content[0] == PLAIN && end > 1) {
            return new Envelope(1, end, Stored.NEVER);
        }
        boolean ours = marked || content[0] == ENVELOPE;
        Envelope envelope = Envelope.find(content, end, ours || !lookalike);
        if (envelope == null || (!ours && isPlain(envelope, content, expectEnvelope))) {
            return new Envelope(0, end, Stored.NEVER);
        }
        if (envelope.expireAt() == Envelope.NO_TIME) {
            throw new UnstorableValue("is an envelope whose expireTime is not a number");
        }
        return envelope.isEmpty(content) ? new Envelope(0, 0, envelope.expireAt()) : envelope;
    }

    /** Decides about another program's text of envelope shape. In doubt it throws, since a miss is never wrong. */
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

    private static byte[] prefixed(byte prefix, byte[] json) {
        byte[] content = new byte[json.length + 1];
        content[0] = prefix;
        System.arraycopy(json, 0, content, 1, json.length);
        return content;
    }
}
