package io.github.cacheclient.boot;

/** Stops start-up. The message names the property, its value and the fix. */
final class BadSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    BadSettingException(String message) {
        super(message);
    }

    BadSettingException(Object property, Object value, String fix) {
        this(property + " is '" + value + "': " + fix);
    }
}
