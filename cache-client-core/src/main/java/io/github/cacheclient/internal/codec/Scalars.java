package io.github.cacheclient.internal.codec;

import static java.util.Map.entry;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's single values: which are immutable, and the text of those that tell time. */
public final class Scalars {
    private static final String SQL_DATE = "date:";
    private static final String SQL_TIME = "time:";

    /** How to read a type from our text, and from the number that Hutool writes for it. */
    public record TimeFormat(Function<String, Object> fromText, LongFunction<Object> fromNumber) {
        TimeFormat(Function<String, Object> fromText) {
            this(fromText, number -> fromText.apply(Long.toString(number)));
        }
    }

    private static final Map<Class<?>, TimeFormat> TIMES = Map.ofEntries(
            entry(LocalDateTime.class, new TimeFormat(IsoTimes::localDateTime, ms -> here(ms).toLocalDateTime())),
            entry(LocalDate.class, new TimeFormat(IsoTimes::localDate, ms -> here(ms).toLocalDate())),
            entry(LocalTime.class, new TimeFormat(LocalTime::parse, ms -> here(ms).toLocalTime())),
            entry(Instant.class, new TimeFormat(IsoTimes::instant, Instant::ofEpochMilli)),
            entry(OffsetDateTime.class, new TimeFormat(IsoTimes::offsetDateTime, ms -> here(ms).toOffsetDateTime())),
            entry(OffsetTime.class, new TimeFormat(OffsetTime::parse)),
            entry(ZonedDateTime.class, new TimeFormat(ZonedDateTime::parse, Scalars::here)),
            entry(Duration.class, new TimeFormat(Duration::parse)),
            entry(Period.class, new TimeFormat(Period::parse)),
            entry(Year.class, new TimeFormat(text -> Year.of(Integer.parseInt(text)))),
            entry(YearMonth.class, new TimeFormat(YearMonth::parse)),
            entry(MonthDay.class, new TimeFormat(MonthDay::parse)),
            entry(ZoneId.class, new TimeFormat(ZoneId::of)),
            entry(DayOfWeek.class, new TimeFormat(DayOfWeek::valueOf, n -> DayOfWeek.of(Math.toIntExact(n)))),
            entry(Month.class, new TimeFormat(Month::valueOf, n -> Month.of(Math.toIntExact(n)))),
            entry(Date.class, new TimeFormat(Scalars::date, Date::new)),
            entry(Timestamp.class, new TimeFormat(Scalars::date, Timestamp::new)),
            entry(java.sql.Date.class, new TimeFormat(Scalars::date, java.sql.Date::new)),
            entry(Time.class, new TimeFormat(Scalars::date, Time::new)));

    private static final Set<Class<?>> IMMUTABLE = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigDecimal.class,
            BigInteger.class,
            UUID.class,
            URI.class,
            Locale.class,
            Currency.class,
            LocalDateTime.class,
            LocalDate.class,
            LocalTime.class,
            Instant.class,
            OffsetDateTime.class,
            OffsetTime.class,
            ZonedDateTime.class,
            Duration.class,
            Period.class,
            Year.class,
            YearMonth.class,
            MonthDay.class,
            ZoneOffset.class,
            ZoneId.of("UTC").getClass());

    /** An enum with one constant, whose fields can change, is a singleton that a loader may fill. */
    private static final ClassValue<Boolean> SINGLETON_ENUMS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            Field[] fields = (type.isAnonymousClass() ? type.getSuperclass() : type).getDeclaredFields();
            return Stream.of(fields).filter(Field::isEnumConstant).count() == 1
                    && Stream.of(fields)
                            .filter(field -> !Modifier.isStatic(field.getModifiers()))
                            .anyMatch(field -> !Modifier.isFinal(field.getModifiers())
                                    || !(IMMUTABLE.contains(field.getType())
                                            || field.getType().isPrimitive()
                                            || field.getType().isEnum()));
        }
    };

    private Scalars() {}

    /** Whether an instance of exactly this class is an immutable single value. */
    public static boolean isImmutable(Class<?> type) {
        return IMMUTABLE.contains(type)
                || type.isPrimitive()
                || (Enum.class.isAssignableFrom(type) && !SINGLETON_ENUMS.get(type));
    }

    /** Returns the classes of single values, dates included. */
    public static Stream<Class<?>> classes() {
        return Stream.concat(IMMUTABLE.stream(), TIMES.keySet().stream());
    }

    /** Whether a value is one of the JDK's map entries, which need not come back as the same class. */
    public static boolean isEntry(Object value) {
        return value instanceof Map.Entry && Kind.isJdk(value.getClass());
    }

    /** Whether everything that a field of this type can hold is an immutable single value. */
    public static boolean isAlwaysImmutable(Class<?> type) {
        return isImmutable(type) && (Modifier.isFinal(type.getModifiers()) || type.isEnum());
    }

    public static @Nullable TimeFormat timeFormat(Class<?> type) {
        return TIMES.get(ZoneId.class.isAssignableFrom(type) ? ZoneId.class : type);
    }

    /** JDBC drivers put their subclasses in {@link Date} fields, so the text of a date tells which class it is. */
    @SuppressWarnings("JavaUtilDate")
    public static String text(Object time) {
        if (!(time instanceof Date date)) {
            return time.toString();
        } else if (date instanceof Timestamp) {
            return date.toInstant().toString();
        }
        return (date instanceof java.sql.Date ? SQL_DATE : date instanceof Time ? SQL_TIME : "") + date.getTime();
    }

    @SuppressWarnings("JavaUtilDate")
    private static Date date(String text) {
        if (text.startsWith(SQL_DATE)) {
            return new java.sql.Date(Long.parseLong(text.substring(SQL_DATE.length())));
        } else if (text.startsWith(SQL_TIME)) {
            return new Time(Long.parseLong(text.substring(SQL_TIME.length())));
        }
        return text.endsWith("Z") ? Timestamp.from(IsoTimes.instant(text)) : new Date(Long.parseLong(text));
    }

    private static ZonedDateTime here(long epochMillis) {
        return Instant.ofEpochMilli(epochMillis).atZone(ZoneId.systemDefault());
    }
}
