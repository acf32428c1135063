package io.github.cacheclient.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of {@code {"data":…,"expireTime":…}} lie in some content.
 *
 * @param from the index of the data's first byte
 * @param to the index after its last byte; equal to {@code from} if there is no such member
 * @param expireAt epoch milliseconds, or {@link #NO_TIME}
 */
record Envelope(int from, int to, long expireAt) {
    static final String DATA = "data";
    static final String EXPIRE_TIME = "expireTime";
    static final long NO_TIME = Long.MIN_VALUE;

    private static final byte[] DATA_NAME = "\"data\"".getBytes(US_ASCII);
    private static final byte[] TIME_NAME = "\"expireTime\"".getBytes(US_ASCII);
    private static final byte[] DATA_FIRST = "{\"data\":".getBytes(US_ASCII);
    private static final byte[] TIME_LAST = ",\"expireTime\":".getBytes(US_ASCII);
    private static final byte[] TIME_FIRST = "{\"expireTime\":".getBytes(US_ASCII);
    private static final byte[] DATA_LAST = ",\"data\":".getBytes(US_ASCII);
    private static final byte[] NULL = "null".getBytes(US_ASCII);
    private static final int MAX_DIGITS = 18;
    private static final JsonFactory JSON = new JsonFactory();

    static byte[] around(byte[] data, long expireAt) {
        byte[] end = (expireAt + "}").getBytes(US_ASCII);
        return ByteBuffer.allocate(DATA_FIRST.length + data.length + TIME_LAST.length + end.length)
                .put(DATA_FIRST)
                .put(data)
                .put(TIME_LAST)
                .put(end)
                .array();
    }

    /**
     * Returns null unless the content is an object with {@code expireTime}, perhaps {@code data}, and no other member.
     *
     * @param end the index after the last byte that counts
     * @param byItsEnds whether the right first and last bytes are evidence enough, which saves parsing the data twice
     */
    static @Nullable Envelope find(byte[] content, int end, boolean byItsEnds) {
        int open = skipSpace(content, 0);
        if (open >= end || content[open] != '{') {
            return null;
        }
        int name = skipSpace(content, open + 1);
        if (!has(content, name, DATA_NAME) && !has(content, name, TIME_NAME)) {
            return null;
        }
        Envelope compact = byItsEnds ? matchEnds(content, open, end - 1) : null;
        return compact != null ? compact : parse(content, end);
    }

    boolean hasData() {
        return to > from;
    }

    boolean isEmpty(byte[] content) {
        return !hasData() || (to - from == NULL.length && has(content, from, NULL));
    }

    /** Returns the empty string unless the data is an object with members. */
    String firstMemberOfData(byte[] content) {
        try (JsonParser parser = JSON.createParser(content, from, to - from)) {
            parser.nextToken();
            return Objects.requireNonNullElse(parser.nextFieldName(), "");
        } catch (IOException e) {
            throw UnstorableValue.behind(e, "is not JSON");
        }
    }

    private static @Nullable Envelope matchEnds(byte[] content, int open, int close) {
        if (content[close] != '}') {
            return null;
        }
        if (has(content, open, DATA_FIRST)) {
            int digits = close;
            while (isDigit(content[digits - 1])) {
                digits--;
            }
            int to = digits - TIME_LAST.length;
            return has(content, to, TIME_LAST) ? timed(open + DATA_FIRST.length, to, content, digits, close) : null;
        }
        if (has(content, open, TIME_FIRST)) {
            int digits = open + TIME_FIRST.length;
            int end = digits;
            while (isDigit(content[end])) {
                end++;
            }
            return has(content, end, DATA_LAST) ? timed(end + DATA_LAST.length, close, content, digits, end) : null;
        }
        return null;
    }

    private static @Nullable Envelope timed(int from, int to, byte[] content, int digits, int end) {
        if (from >= to || digits == end || end - digits > MAX_DIGITS) {
            return null;
        }
        long time = 0;
        for (int i = digits; i < end; i++) {
            time = time * 10 + (content[i] - '0');
        }
        return new Envelope(from, to, time);
    }

    private static @Nullable Envelope parse(byte[] content, int end) {
        int from = 0;
        int to = 0;
        Long time = null;
        try (JsonParser parser = JSON.createParser(content, 0, end)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken token = parser.nextToken();
                if (name.equals(EXPIRE_TIME)) {
                    time = token == JsonToken.VALUE_NUMBER_INT ? parser.getLongValue() : NO_TIME;
                    parser.skipChildren();
                } else if (name.equals(DATA)) {
                    from = (int) parser.getTokenLocation().getByteOffset();
                    parser.skipChildren().finishToken();
                    to = (int) parser.getCurrentLocation().getByteOffset();
                } else {
                    return null;
                }
            }
            return time != null && parser.nextToken() == null ? new Envelope(from, to, time) : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    private static boolean has(byte[] content, int at, byte[] part) {
        int end = at + part.length;
        return at >= 0 && end <= content.length && Arrays.equals(content, at, end, part, 0, part.length);
    }

    private static int skipSpace(byte[] content, int from) {
        int at = from;
        while (at < content.length && content[at] >= 0 && content[at] <= ' ') {
            at++;
        }
        return at;
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }
}
