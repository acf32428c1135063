package io.github.cacheclient.internal.tag;

import io.github.cacheclient.internal.redis.Request;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entry split into its tags and its value. The stored form is {@code !tags1:}, then for each tag the length of its
 * name in bytes, a colon, the name and its version, then a line feed and the entry that it would be without tags.
 */
public final class TaggedEntry {
    private static final byte[] HEADER = "!tags1:".getBytes(StandardCharsets.US_ASCII);
    private static final int MAX_LENGTH_DIGITS = 4;

    /** The version of each tag by its name; empty for an entry without tags. */
    public final Map<String, Long> versions;

    public final byte[] untagged;

    private TaggedEntry(Map<String, Long> versions, byte[] untagged) {
        this.versions = versions;
        this.untagged = untagged;
    }

    public static byte[] write(Map<Tag, Long> versions, byte[] untagged) {
        if (versions.isEmpty()) {
            return untagged;
        }
        ByteArrayOutputStream entry = new ByteArrayOutputStream(untagged.length + 64 * versions.size());
        entry.writeBytes(HEADER);
        versions.forEach((tag, version) -> {
            byte[] name = Request.bytes(tag.name());
            entry.writeBytes(Request.bytes(name.length + ":"));
            entry.writeBytes(name);
            entry.writeBytes(Request.bytes(HexFormat.of().toHexDigits(version)));
        });
        entry.write('\n');
        entry.writeBytes(untagged);
        return entry.toByteArray();
    }

    /** Splits any content. A broken header is left in place, where it makes the value undecodable. */
    public static TaggedEntry read(byte[] content) {
        boolean tagged =
                content.length > HEADER.length && Arrays.equals(content, 0, HEADER.length, HEADER, 0, HEADER.length);
        TaggedEntry entry = tagged ? parse(content) : null;
        return entry != null ? entry : new TaggedEntry(Map.of(), content);
    }

    private static @Nullable TaggedEntry parse(byte[] content) {
        Map<String, Long> versions = new HashMap<>();
        int at = HEADER.length;
        while (at < content.length && content[at] != '\n' && versions.size() < Tag.MAX_PER_ENTRY) {
            int length = 0;
            for (int digits = 0;
                    digits < MAX_LENGTH_DIGITS && at < content.length && content[at] >= '0' && content[at] <= '9';
                    digits++) {
                length = length * 10 + content[at++] - '0';
            }
            int end = at + 1 + length;
            Long version = end + Tag.VERSION_LENGTH <= content.length && content[at] == ':'
                    ? Tag.versionAt(content, end)
                    : null;
            if (version == null
                    || versions.put(new String(content, at + 1, length, StandardCharsets.UTF_8), version) != null) {
                return null;
            }
            at = end + Tag.VERSION_LENGTH;
        }
        return at < content.length && content[at] == '\n'
                ? new TaggedEntry(versions, Arrays.copyOfRange(content, at + 1, content.length))
                : null;
    }

    /** Says whether the entry has each of those tags, at that version. */
    public boolean hasAll(Map<Tag, Long> wanted) {
        for (Map.Entry<Tag, Long> each : wanted.entrySet()) {
            if (!each.getValue().equals(versions.get(each.getKey().name()))) {
                return false;
            }
        }
        return true;
    }
}
