package io.github.cacheclient.internal.codec;

import io.github.cacheclient.CacheValueException;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.util.ClassUtils;

/**
 * Why a value cannot be written or read. It gathers the names of the fields that it passes on its way out. It never
 * holds cached data, so it has no cause: other libraries quote values in their messages.
 */
public final class UnstorableValue extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int FIELDS_SHOWN = 12;

    static final String LEAVE_OUT = "Mark the field transient, or copy the data into a DTO";

    private final transient Deque<String> path = new ArrayDeque<>();

    /** The reason continues a sentence whose subject is the field, such as "holds a …". */
    public UnstorableValue(String reason) {
        super(reason, null, false, false);
    }

    public static UnstorableValue tooLarge() {
        return new UnstorableValue("takes the entry past the limit of 16 MiB. Cache it in smaller pieces");
    }

    public static UnstorableValue tooManyValues() {
        return new UnstorableValue(
                "takes the entry past the limit of about a million values. Cache it in smaller pieces");
    }

    public static UnstorableValue tooDeep() {
        return new UnstorableValue(
                "is nested more than " + GraphCheck.MAX_DEPTH + " levels deep. Cache it as a flat list");
    }

    public static UnstorableValue lambda() {
        return new UnstorableValue("holds a lambda. " + LEAVE_OUT);
    }

    public static UnstorableValue noStoredForm(Class<?> type) {
        return new UnstorableValue("holds a " + type.getName() + ", which has no stored form. " + LEAVE_OUT);
    }

    /** Refuses, as text, a value that the binary form may hold. */
    public static UnstorableValue notText(String reason) {
        return new UnstorableValue(
                reason + ". Use format auto without interop, or cache a DTO of exactly declared types");
    }

    public static UnstorableValue otherClass(Object value, Object back) {
        return notText("holds a " + value.getClass().getName() + " that would come back as a "
                + back.getClass().getName());
    }

    public static UnstorableValue secondInstanceOf(Object constant) {
        return new UnstorableValue("holds a constant of " + constant.getClass().getName()
                + " that would come back as a second instance. Use format auto without interop, or cache a copy of it");
    }

    public static UnstorableValue changedConstant(List<Object> constants) {
        return new UnstorableValue("has another shape or generation, or a constant of "
                + constants.stream()
                        .map(constant -> constant.getClass().getName())
                        .distinct()
                        .collect(Collectors.joining(" or "))
                + " holds other data than it did. If a field of it changes with use, mark that field transient");
    }

    /** Refuses, as text, a container that is more than its content. */
    public static UnstorableValue customContainer(Object container) {
        return new UnstorableValue(
                "holds a " + container.getClass().getName()
                        + " that would lose its class and its own fields. Use format auto without interop, or copy it into a plain list, set or map");
    }

    public static void requireInstance(Class<?> declared, Object value) {
        if (!ClassUtils.isAssignableValue(declared, value)) {
            throw new UnstorableValue("is a " + value.getClass().getName() + ", which is not the declared type");
        }
    }

    /** Returns the refusal behind a failure, or one that names only the failure's class. */
    public static UnstorableValue behind(Exception failure, String reason) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnstorableValue refusal) {
                return refusal;
            }
        }
        return new UnstorableValue(reason + " (" + failure.getClass().getSimpleName() + ")");
    }

    public UnstorableValue in(String field) {
        path.addFirst(field);
        return this;
    }

    public CacheValueException about(Type type) {
        String fields = path.stream().limit(FIELDS_SHOWN).collect(Collectors.joining("."));
        String subject = path.isEmpty() ? "the value" : "field " + fields + (path.size() > FIELDS_SHOWN ? "..." : "");
        return new CacheValueException(
                "Cannot cache " + type.getTypeName() + ": " + subject + " " + getMessage() + ".", null);
    }
}
