package io.github.cacheclient.internal.redis.node;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Something that is wrong for a while. It logs a line when it starts and one when it ends, never one a request. */
final class LoggedCondition {
    private static final Logger log = LoggerFactory.getLogger(Redis.class);

    private final String what;
    private final String consequence;
    private final String ending;
    private volatile @Nullable String problem;
    private boolean credentials;

    LoggedCondition(String what, String consequence, String ending) {
        this.what = what;
        this.consequence = consequence;
        this.ending = ending;
    }

    synchronized void start(String reason) {
        boolean refusedLogin = reason.contains("WRONGPASS") || reason.contains("NOAUTH") || reason.contains("ERR AUTH");
        if (refusedLogin && !credentials) {
            credentials = true;
            problem = what + ": the username or password is wrong (" + reason + ")";
            log.error("{}. Correct the application's Redis credentials. {}", problem, consequence);
        } else if (problem == null) {
            problem = what + " (" + reason + ")";
            log.warn("{}. {}", problem, consequence);
        }
    }

    synchronized void end() {
        if (problem != null) {
            problem = null;
            credentials = false;
            log.info("{}", ending);
        }
    }

    @Nullable
    String problem() {
        return problem;
    }

    /** The problem and what it costs; null if there is none. */
    @Nullable
    String report() {
        String current = problem;
        return current == null ? null : current + ". " + consequence;
    }

    boolean holds() {
        return problem != null;
    }
}
