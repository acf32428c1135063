package io.github.cacheclient;

import org.jspecify.annotations.Nullable;

/** A value was not cached, because it would not come back from Redis as it went in, or is too large or too deep. */
public final class CacheValueException extends CacheClientException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message names the type and the field. */
    public CacheValueException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
