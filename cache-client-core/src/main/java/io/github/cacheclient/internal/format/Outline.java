package io.github.cacheclient.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

/**
 * What can be said about an entry without a declared type, and without decoding its value.
 *
 * @param absent whether it says that the database has no such row
 * @param expireAt the logical expiry in epoch milliseconds, or {@link Stored#NEVER}
 */
public record Outline(boolean absent, boolean binary, long expireAt) {
    /** Describes any content. Another program's text that looks like an envelope is taken for one. */
    public static Outline of(byte[] content) {
        if (BinaryHeader.starts(content)) {
            return new Outline(false, true, BinaryHeader.uncheckedExpiry(content));
        }
        if (content.length == 0 || content[0] == '!') {
            String start = new String(content, 0, Math.min(content.length, StoredFormat.ABSENCE.length()), US_ASCII);
            return new Outline(start.isEmpty() || start.equals(StoredFormat.ABSENCE), false, Stored.NEVER);
        }
        int end = content.length - (Mark.find(content) == Mark.NONE ? 0 : Mark.LENGTH);
        Envelope envelope = content[0] == TextLayout.PLAIN ? null : Envelope.find(content, end, true);
        return envelope == null || envelope.expireAt() == Envelope.NO_TIME
                ? new Outline(false, false, Stored.NEVER)
                : new Outline(envelope.isEmpty(content), false, envelope.expireAt());
    }
}
