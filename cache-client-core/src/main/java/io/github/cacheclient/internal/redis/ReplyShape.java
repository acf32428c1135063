package io.github.cacheclient.internal.redis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Redis can answer to a request. Any other reply is the reply to another request. */
public enum ReplyShape {
    NUMBER,

    /** A string, a status or nil. */
    TEXT,

    LIST,
    ANY;

    static ReplyShape of(String command) {
        return switch (command) {
            case "GET", "SET", "GETRANGE", "INFO" -> TEXT;
            case "DEL", "EXISTS", "PTTL", "STRLEN", "BITCOUNT" -> NUMBER;
            case "MGET", "SCAN" -> LIST;
            default -> ANY;
        };
    }

    public boolean fits(@Nullable Object reply) {
        return switch (this) {
            case NUMBER -> reply instanceof Long;
            case TEXT -> reply == null || reply instanceof byte[];
            case LIST -> reply instanceof List;
            case ANY -> true;
        };
    }
}
