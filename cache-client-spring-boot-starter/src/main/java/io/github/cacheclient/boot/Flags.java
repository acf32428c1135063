package io.github.cacheclient.boot;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Reads a flag for a condition of the starter's, before the settings are bound. It is not for applications. */
public final class Flags {
    private Flags() {}

    /** Returns whether the flag is true. A value that is neither true nor false is reported with the other settings. */
    public static boolean isSet(Environment environment, String name) {
        String text = Binder.get(environment).bind(name, String.class).orElse("");
        return Boolean.TRUE.equals(Notation.FLAG.read(text));
    }
}
