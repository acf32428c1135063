package io.github.cacheclient.internal.concurrent;

/**
 * Says whether a call is over. Whatever a call holds that others need, such as a permit or a lease, names its lifetime.
 *
 * <p>A call frees those things itself, but a full stack or heap can fail any method, even in a {@code finally} block.
 * Setting a field cannot fail, so that is all a call must achieve: the ticker then frees what it left behind.
 */
public final class CallLifetime {
    public volatile boolean ended;
}
