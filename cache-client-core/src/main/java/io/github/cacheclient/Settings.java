package io.github.cacheclient;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks settings. A refusal starts with the setting's property name, then gives the value and the fix. */
final class Settings {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Settings() {}

    static <T> T present(String name, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException(name + " is null: give it a value, or leave it unset");
        }
        return value;
    }

    static Duration atLeast(String name, Duration value, long millis) {
        boolean inRange =
                present(name, value).compareTo(Duration.ofMillis(millis)) >= 0 && value.compareTo(LONGEST) <= 0;
        require(inRange, name, value, "use a duration from " + millis + "ms to 100 years");
        return value;
    }

    static void require(boolean valid, String name, Object value, String fix) {
        if (!valid) {
            throw new IllegalArgumentException(name + " is " + value + ": " + fix);
        }
    }
}
