package io.github.cacheclient.boot.observe;

import io.github.cacheclient.extension.KeyTools.KeyReport;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Turns a key's report into the plain maps that the admin endpoint sends. */
final class KeyDescription {
    private KeyDescription() {}

    static Map<String, Object> of(String key, KeyReport report) {
        Map<String, Object> description = new LinkedHashMap<>();
        description.put("key", key);
        description.put("state", CacheClientEndpoint.dashed(report.state()));
        description.computeIfAbsent("ttl", name -> Objects.toString(report.ttl(), null));
        description.put("bytes", report.bytes());
        description.computeIfAbsent("format", name -> report.format());
        description.put(
                "tags",
                report.tags().entrySet().stream()
                        .map(tag -> tag(tag.getKey(), tag.getValue()))
                        .toList());
        return description;
    }

    /**
     * A stored name is a scope, then {@code #} and the user's text or {@code *} and a region's prefix. A scope is empty,
     * or {@code @}, the tenant with its colons and percent signs escaped, and a colon.
     */
    private static Map<String, Object> tag(String name, boolean current) {
        int scopeLength = name.startsWith("@") ? name.indexOf(':') + 1 : 0;
        Map<String, Object> tag = new LinkedHashMap<>();
        tag.put(name.startsWith("*", scopeLength) ? "key-prefix" : "tag", name.substring(scopeLength + 1));
        if (scopeLength > 0) {
            tag.put(
                    "tenant",
                    name.substring(1, scopeLength - 1).replace("%3A", ":").replace("%25", "%"));
        }
        tag.put("evicted", !current);
        return tag;
    }
}
