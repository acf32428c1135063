package io.github.cacheclient;

/**
 * The client refused a call instead of waiting or queueing without limit. Either a read did not get a value within
 * {@code load-timeout}, or could not expect to, or too many evictions are queued. Answer it as you would "service
 * unavailable".
 */
public final class CacheOverloadException extends CacheClientException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message names the bound. */
    public CacheOverloadException(String message) {
        super(message, null);
    }
}
