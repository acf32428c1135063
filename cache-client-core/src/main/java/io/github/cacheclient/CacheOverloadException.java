package io.github.cacheclient;

/**
 * The call was refused to keep a bound: no load permit or shared result came within {@code load-timeout}, or the queue
 * of evictions is full. Answer it as you would "service unavailable".
 */
public final class CacheOverloadException extends CacheClientException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message names the bound. */
    public CacheOverloadException(String message) {
        super(message, null);
    }
}
