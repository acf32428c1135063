package io.github.cacheclient.internal.redis;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Redis hash through which instances hear of each other. Redis may drop it, or any field, at any time.
 *
 * @param databaseIsEmpty whether the database held no key at all when the hash was read
 */
public record Roster(Map<String, String> fields, boolean databaseIsEmpty) {
    public static Request read(Key hash) {
        return Request.of(Script.ROSTER_READ, hash);
    }

    public static Roster of(@Nullable Object reply) {
        List<?> parts = Replies.list(reply);
        Map<String, String> fields = new HashMap<>();
        for (int i = 1; i + 1 < parts.size(); i += 2) {
            fields.put(Replies.text(parts.get(i)), Replies.text(parts.get(i + 1)));
        }
        return new Roster(fields, Replies.text(parts.get(0)).equals("0"));
    }

    /** Returns the request that sets those fields, and deletes the ones whose value is empty. It counts the new ones. */
    public static Request update(Key hash, Duration ttl, Map<String, String> changes) {
        List<Object> parts = new ArrayList<>(List.of(hash, ttl.toMillis()));
        changes.forEach((field, value) -> parts.addAll(List.of(field, value)));
        return Request.of(Script.ROSTER_UPDATE, parts.toArray());
    }

    /** Returns the fields that start with {@code kind}, by the rest of their names. */
    public Map<String, String> ofKind(String kind) {
        Map<String, String> found = new HashMap<>();
        fields.forEach((field, value) -> {
            if (field.startsWith(kind)) {
                found.put(field.substring(kind.length()), value);
            }
        });
        return found;
    }

    /** Writes texts of any content as one value, which is never empty and has no space. */
    public static String join(Collection<String> texts) {
        return texts.stream()
                .map(text -> "," + URLEncoder.encode(text, StandardCharsets.UTF_8))
                .collect(Collectors.joining("", "=", ""));
    }

    public static List<String> split(String value) {
        return Stream.of(value.split(",", -1))
                .skip(1)
                .map(text -> URLDecoder.decode(text, StandardCharsets.UTF_8))
                .toList();
    }
}
