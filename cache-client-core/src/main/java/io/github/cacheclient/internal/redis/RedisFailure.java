package io.github.cacheclient.internal.redis;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** A request that Redis refused or did not answer. Users never see one: the read path goes on without Redis. */
public final class RedisFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Searched for, not matched at the start: Redis 6.2 wraps a script's error in ERR, and drivers add their own. */
    private static final Pattern CODE = Pattern.compile("\\b(WRONGTYPE|WRONGPASS|NOAUTH|NOPERM|NOSCRIPT|OOM|READONLY"
            + "|MISCONF|NOREPLICAS|LOADING|BUSY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|MOVED|ASK)\\b");

    private final String code;

    private RedisFailure(String code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    /** Redis answered with an error, so the request had no effect. */
    public static RedisFailure refusal(String error) {
        String message = withoutArguments(error);
        String code = codeIn(message);
        return new RedisFailure(code == null ? "ERR" : code, message);
    }

    /** The request was never sent. */
    public static RedisFailure unsent(String why) {
        return new RedisFailure("UNSENT", why);
    }

    /** No answer came, so the request may yet take effect. */
    public static RedisFailure unanswered(String why) {
        return new RedisFailure("", why);
    }

    /** Keeps a failure of ours; any other is the connection's, so the outcome is unknown. */
    public static RedisFailure of(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return cause instanceof RedisFailure known ? known : unanswered(withoutArguments(cause.toString()));
    }

    /** "Unknown command" errors quote their arguments, which may be cached values or, in a handshake, the password. */
    private static String withoutArguments(String error) {
        return error.split(", with args", 2)[0];
    }

    public static @Nullable String codeIn(String message) {
        Matcher code = CODE.matcher(message);
        return code.find() ? code.group() : null;
    }

    public boolean outcomeUnknown() {
        return code.isEmpty();
    }

    public boolean is(String errorCode) {
        return code.equals(errorCode);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
