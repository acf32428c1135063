package io.github.cacheclient.internal.codec;

import io.github.cacheclient.CacheValueException;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;

/**
 * Why a value cannot be written or read. It gathers the names of the fields that it passes on its way out. It never
 * holds cached data, so it has no cause: other libraries quote values in their messages.
 */
public final class UnstorableValue extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int FIELDS_SHOWN = 12;

    private final transient Deque<String> path = new ArrayDeque<>();

    /** The reason continues a sentence whose subject is the field, such as "holds a …". */
    public UnstorableValue(String reason) {
        super(reason, null, false, false);
    }

    public static UnstorableValue tooLarge() {
        return new UnstorableValue("takes the entry past the limit of 16 MiB. Cache it in smaller pieces");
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
