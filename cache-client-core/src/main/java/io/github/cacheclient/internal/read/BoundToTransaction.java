package io.github.cacheclient.internal.read;

import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** State that is found under a key while its own transaction is the current one, and not while that is suspended. */
abstract class BoundToTransaction implements TransactionSynchronization {
    private final Object key;

    BoundToTransaction(Object key) {
        this.key = key;
    }

    final void bind() {
        TransactionSynchronizationManager.registerSynchronization(this);
        resume();
    }

    /** First, so that the application's own after-commit work finds the evictions done. */
    @Override
    public final int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    @Override
    public final void suspend() {
        TransactionSynchronizationManager.unbindResourceIfPossible(key);
    }

    @Override
    public final void resume() {
        TransactionSynchronizationManager.bindResource(key, this);
    }

    @Override
    public void afterCompletion(int status) {
        suspend();
    }
}
