package io.github.cacheclient.boot;

import io.github.cacheclient.RegionSettings;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ways to write one kind of value. What could mean two things, such as {@code 30} or {@code 1,5h}, is not read.
 *
 * @param parser gives null for text that it does not read
 * @param fix what to write then
 */
record Notation<T>(Function<String, @Nullable T> parser, String fix) {
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*)\\1");
    private static final Pattern AMOUNT = Pattern.compile(
            "(?![1-9]\\d{0,2}\\.\\d{3}(?!\\d))" // 1.000 is a thousand in much of the world.
                    + "(-?(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:e-?\\d{1,2})?) *([a-z%]*)");

    static final Notation<Duration> DURATION =
            new Notation<>(Notation::duration, "use a number and a unit (ms, s, m, h or d), such as 30s or 30m");

    static final Notation<Duration> DURATION_OR_UNLIMITED = new Notation<>(
            text -> plain(text).equals("unlimited") ? RegionSettings.UNLIMITED : duration(text),
            DURATION.fix + ", or 'unlimited'");

    static final Notation<Double> SHARE = new Notation<>(Notation::share, "use a share such as 0.1 or 10%");

    static final Notation<Integer> COUNT = new Notation<>(Notation::count, "use a whole number of up to nine digits");

    static final Notation<Long> SIZE =
            new Notation<>(Notation::size, "use a number and a unit (KB, MB or GB), such as 32MB");

    /** Refuses a pattern, a comment and an unresolved placeholder, any of which would match no call. */
    static final Notation<String> KEY_PREFIX = new Notation<>(
            text -> text.matches(".*(\\*|\\s#.*|\\$\\{.*)") ? null : text,
            "use the bare prefix that the code passes, such as 'cache:shop:'");

    @Nullable
    T read(String typed) {
        // A properties file or an env file keeps the spaces and quotes that YAML would drop.
        String text = typed.replaceAll("^[\\h\\v]+|[\\h\\v]+$", "");
        Matcher quoted = QUOTED.matcher(text);
        try {
            return parser.apply(quoted.matches() ? quoted.group(2) : text);
        } catch (ArithmeticException | DateTimeParseException unreadable) {
            return null;
        }
    }

    private static @Nullable Duration duration(String text) {
        if (plain(text).startsWith("p")) {
            return Duration.parse(plain(text));
        }
        BigDecimal millis = amount(text, unit -> switch (unit) {
            case "ms", "milli", "millis", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> plain(text).equals("0") ? 1 : null;
        });
        return millis == null ? null : Duration.ofMillis(millis.longValueExact());
    }

    private static @Nullable Double share(String text) {
        BigDecimal percent = amount(text, unit -> switch (unit) {
            case "" -> 100;
            case "%" -> 1;
            default -> null;
        });
        return percent == null ? null : percent.movePointLeft(2).doubleValue();
    }

    private static @Nullable Integer count(String text) {
        return plain(text).matches("-?(\\d{1,9}|\\d{1,3}([,_ ]\\d{3}){1,2})")
                ? Integer.valueOf(plain(text).replaceAll("[,_ ]", ""))
                : null;
    }

    private static @Nullable Long size(String text) {
        BigDecimal bytes = amount(text, unit -> switch (unit) {
            case "b" -> 1;
            case "k", "kb", "ki", "kib" -> 1 << 10;
            case "m", "mb", "mi", "mib" -> 1 << 20;
            case "g", "gb", "gi", "gib" -> 1 << 30;
            default -> null;
        });
        return bytes == null ? null : bytes.toBigInteger().longValueExact();
    }

    /** Reads a number and a unit, and multiplies the number by the unit's factor. */
    private static @Nullable BigDecimal amount(String text, Function<String, @Nullable Integer> factorOfUnit) {
        Matcher amount = AMOUNT.matcher(plain(text));
        Integer factor = amount.matches() ? factorOfUnit.apply(amount.group(2)) : null;
        return factor == null ? null : new BigDecimal(amount.group(1)).multiply(BigDecimal.valueOf(factor));
    }

    /** Folds case, full-width characters and no-break spaces. */
    private static String plain(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    }
}
