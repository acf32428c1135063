package io.github.cacheclient.boot;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.ValueFormat;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * The ways to write one kind of value. What could mean two things, such as {@code 30} or {@code 1,5h}, is not read.
 *
 * @param parser gives null for text that it does not read
 * @param fix what to write then
 */
record Notation<T>(Function<String, @Nullable T> parser, String fix) {
    private static final String QUOTE = "[\"'`„‚\\p{Pi}\\p{Pf}]";
    private static final Pattern QUOTED = Pattern.compile(QUOTE + "(.*)" + QUOTE);
    private static final Pattern PADDING = Pattern.compile("^[\\h\\v\\p{Cf}]+|[\\h\\v\\p{Cf}]+$");

    /** Matches Spring's placeholder, and the one that Maven's resource filtering replaces. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{|@[\\w.-]+@");

    /** Matches the start of a UTF-8 character that was read as ISO-8859-1. */
    private static final Pattern MISDECODED = Pattern.compile("[\\xC2-\\xF4][\\x80-\\xBF]");

    /** Matches a wildcard, a comment, a stray quote, an invisible character and a placeholder. */
    private static final Pattern NOT_IN_A_KEY = Pattern.compile(
            "\\*|\\h#|^" + QUOTE + "|" + QUOTE + "$|[\\p{Cc}\\p{Cf}\\x{FFFD}]|" + PLACEHOLDER.pattern());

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

    static final Notation<DataSize> SIZE =
            new Notation<>(Notation::size, "use a number and a unit (KB, MB or GB), such as 32MB");

    static final Notation<Boolean> FLAG = new Notation<>(
            text -> switch (plain(text)) {
                case "true", "yes", "on", "1" -> true;
                case "false", "no", "off", "0" -> false;
                default -> null;
            },
            "use true or false");

    static final Notation<Strategy> STRATEGY = oneOf(Strategy.values(), "use pass-through, mutex or logical-expire");

    static final Notation<ValueFormat> FORMAT = oneOf(ValueFormat.values(), "use auto, json or binary");

    static final Notation<String> KEY_PREFIX =
            keyText("use the bare prefix that the code passes, such as 'cache:shop:'");

    static final Notation<String> NAMESPACE = keyText("use bare text, such as 'staging:'");

    /** A properties file has no lists in brackets, so Boot would make the tags "[a" and "b]" of one. */
    static final Notation<String> TAG = new Notation<>(
            text -> text.isEmpty()
                            || text.startsWith("[")
                            || NOT_IN_A_KEY.matcher(text).find()
                    ? null
                    : text,
            "use bare tags with commas between them, such as shops,menus");

    /** Returns the value without the spaces and quotes that a properties file or an env file keeps around it. */
    static String bare(String typed) {
        String text = PADDING.matcher(typed).replaceAll("");
        Matcher quoted = QUOTED.matcher(text);
        return quoted.matches() ? PADDING.matcher(quoted.group(1)).replaceAll("") : text;
    }

    @Nullable
    T read(String typed) {
        try {
            return MISDECODED.matcher(typed).find() ? null : parser.apply(bare(typed));
        } catch (ArithmeticException | DateTimeParseException unreadable) {
            return null;
        }
    }

    /** Returns what to do about text that {@link #read} does not read. */
    String fixFor(String typed) {
        if (MISDECODED.matcher(typed).find()) {
            return "Spring Boot reads a .properties file as ISO-8859-1, so remove the curly quote, special space or"
                    + " other character outside ASCII, or write it as a Unicode escape; " + fix;
        }
        return PLACEHOLDER.matcher(typed).find() ? "nothing has replaced its placeholder; " + fix : fix;
    }

    private static Notation<String> keyText(String fix) {
        return new Notation<>(text -> NOT_IN_A_KEY.matcher(text).find() ? null : text, fix);
    }

    private static <E extends Enum<E>> Notation<E> oneOf(E[] constants, String fix) {
        return new Notation<>(
                text -> Arrays.stream(constants)
                        .filter(constant -> letters(constant.name()).equals(letters(text)))
                        .findFirst()
                        .orElse(null),
                fix);
    }

    private static String letters(String text) {
        return plain(text).replaceAll("[\\p{Pd}_ ]", "");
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

    private static @Nullable DataSize size(String text) {
        BigDecimal bytes = amount(text, unit -> switch (unit) {
            case "b" -> 1;
            case "k", "kb", "ki", "kib" -> 1 << 10;
            case "m", "mb", "mi", "mib" -> 1 << 20;
            case "g", "gb", "gi", "gib" -> 1 << 30;
            default -> null;
        });
        return bytes == null ? null : DataSize.ofBytes(bytes.toBigInteger().longValueExact());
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
