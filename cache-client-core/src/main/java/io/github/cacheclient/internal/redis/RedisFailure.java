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
            + "|MISCONF|NOREPLICAS|LOADING|BUSY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|CROSSSLOT|MOVED|ASK)\\b");

    /** How Redis, its forks and its proxies say that they do not have a command. */
    private static final Pattern NO_SUCH_COMMAND = Pattern.compile(
            "(?i)unknown (redis )?command|unsupported|not support|not allowed|disabled|syntax error|can't run this");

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

    /** Whether the user may run the command, but not on that key. */
    public boolean deniesKey() {
        return is("NOPERM") && reason().contains("to access");
    }

    /** Whether the server lacks the command or the user may not run it, so that trying again is of no use. */
    public boolean deniesCommand() {
        return is("NOPERM")
                ? !deniesKey()
                : is("ERR") && NO_SUCH_COMMAND.matcher(reason()).find();
    }

    public boolean deniesLogin() {
        return is("NOAUTH") || is("WRONGPASS");
    }

    /** Whether the server takes no write at all for now, not even a delete. */
    public boolean deniesWrites() {
        return is("READONLY") || is("MISCONF") || is("NOREPLICAS");
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
