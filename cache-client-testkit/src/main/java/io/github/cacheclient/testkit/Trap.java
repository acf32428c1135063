package io.github.cacheclient.testkit;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A fault that a {@link FaultProxy} applies once, to the next request that contains some text. */
public final class Trap {
    enum Kind {
        HOLD_REQUEST,
        HOLD_REPLY,
        LOSE_REPLY
    }

    final Kind kind;
    final String text;
    private final CountDownLatch sprung = new CountDownLatch(1);
    private final CountDownLatch released = new CountDownLatch(1);
    private final CountDownLatch answered = new CountDownLatch(1);

    Trap(Kind kind, String text) {
        this.kind = kind;
        this.text = text;
    }

    /** Waits until the request or its reply has been caught. */
    public void awaitSprung() {
        await(sprung, "caught");
    }

    /** Whether the request or its reply has been caught. */
    public boolean isSprung() {
        return sprung.getCount() == 0;
    }

    /** Delivers what is held, even if the client has gone meanwhile. */
    public void release() {
        released.countDown();
    }

    /** Waits until the server has answered the request. */
    public void awaitAnswered() {
        await(answered, "answered");
    }

    void markAnswered() {
        answered.countDown();
    }

    /** Returns when the bytes may go on. */
    void spring() throws InterruptedException {
        sprung.countDown();
        if (kind != Kind.LOSE_REPLY) {
            released.await();
        }
    }

    private void await(CountDownLatch latch, String what) {
        if (!Support.unchecked(() -> latch.await(Support.PATIENCE_SECONDS, TimeUnit.SECONDS))) {
            throw new IllegalStateException("No request with '" + text + "' was " + what);
        }
    }
}
