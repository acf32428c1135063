package io.github.cacheclient;

import org.jspecify.annotations.Nullable;

/** A failure of the cache itself, never of a loader. The message names the key or type, and holds no cached value. */
public class CacheClientException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message gives the problem and the fix. */
    public CacheClientException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
