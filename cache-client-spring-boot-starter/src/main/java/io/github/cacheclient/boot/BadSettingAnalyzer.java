package io.github.cacheclient.boot;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a bad setting in place of a stack trace. */
final class BadSettingAnalyzer extends AbstractFailureAnalyzer<RuntimeException> {
    /** The line that SnakeYAML quotes when a prefix ends with a colon, which YAML reads as another key. */
    private static final Pattern UNQUOTED_PREFIX =
            Pattern.compile("(?im)(line \\d+).*\\R.*key[-_]?prefix: +([^\\s\"']\\S*:)(?=[\\s,}])");

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable failure, RuntimeException outermost) {
        BadSettingException bad = findCause(failure, BadSettingException.class);
        if (bad != null) {
            return new FailureAnalysis(bad.getMessage(), "Correct the setting and start again.", bad);
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Matcher line = UNQUOTED_PREFIX.matcher(String.valueOf(cause.getMessage()));
            if (cause.getClass().getName().startsWith("org.yaml.") && line.find()) {
                return new FailureAnalysis(
                        "key-prefix is " + line.group(2) + " without quotes at " + line.group(1)
                                + " of a YAML file, and YAML reads its last colon as the start of another key.",
                        "Put it in quotes: key-prefix: \"" + line.group(2) + "\"",
                        cause);
            }
        }
        return null;
    }
}
