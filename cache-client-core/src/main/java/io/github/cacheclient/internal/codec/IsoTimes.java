package io.github.cacheclient.internal.codec;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Parses the usual ISO 8601 forms by position, and leaves the rest to the JDK, whose parser takes longer for one
 * timestamp than Jackson does for a whole row.
 */
final class IsoTimes {
    private static final String SHAPE = "0000-00-00T00:00:00.000000000";
    private static final int DATE = 10;
    private static final int MINUTES = 16;
    private static final int SECONDS = 19;
    private static final int OFFSET = "+08:00".length();

    private IsoTimes() {}

    static LocalDate localDate(String text) {
        return text.length() == DATE && fits(text, DATE) ? date(text) : LocalDate.parse(text);
    }

    static LocalDateTime localDateTime(String text) {
        LocalDateTime time = dateTime(text, text.length());
        return time != null ? time : LocalDateTime.parse(text);
    }

    static Instant instant(String text) {
        LocalDateTime time = text.endsWith("Z") ? dateTime(text, text.length() - 1) : null;
        return time != null ? time.toInstant(ZoneOffset.UTC) : Instant.parse(text);
    }

    static OffsetDateTime offsetDateTime(String text) {
        int end = text.length() - (text.endsWith("Z") ? 1 : OFFSET);
        LocalDateTime time = dateTime(text, end);
        return time != null ? time.atOffset(ZoneOffset.of(text.substring(end))) : OffsetDateTime.parse(text);
    }

    private static @Nullable LocalDateTime dateTime(String text, int end) {
        boolean fraction = end > SECONDS + 1 && end <= SHAPE.length();
        if (!(end == MINUTES || end == SECONDS || fraction) || !fits(text, end)) {
            return null;
        }
        int nanos = 0;
        for (int i = SECONDS + 1; fraction && i < SHAPE.length(); i++) {
            nanos = nanos * 10 + (i < end ? text.charAt(i) - '0' : 0);
        }
        return date(text).atTime(pair(text, 11), pair(text, 14), end == MINUTES ? 0 : pair(text, 17), nanos);
    }

    private static LocalDate date(String text) {
        return LocalDate.of(pair(text, 0) * 100 + pair(text, 2), pair(text, 5), pair(text, 8));
    }

    private static boolean fits(String text, int end) {
        for (int i = 0; i < end; i++) {
            char found = text.charAt(i);
            char wanted = SHAPE.charAt(i);
            if (wanted == '0' ? (found < '0' || found > '9') : found != wanted) {
                return false;
            }
        }
        return true;
    }

    private static int pair(String text, int at) {
        return (text.charAt(at) - '0') * 10 + (text.charAt(at + 1) - '0');
    }
}
