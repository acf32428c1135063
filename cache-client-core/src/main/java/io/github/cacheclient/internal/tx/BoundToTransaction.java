package io.github.cacheclient.internal.tx;

import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** State that is found under a key while its own transaction is the current one, and not while that is suspended. */
abstract class BoundToTransaction implements TransactionSynchronization, PriorityOrdered {
    private final Object key;

    BoundToTransaction(Object key) {
        this.key = key;
    }

    final void bind() {
        TransactionSynchronizationManager.registerSynchronization(this);
        resume();
    }

    /**
     * First, even among callbacks of this order, so that the application's own after-commit work finds the evictions done,
     * and a transaction that it begins does not find this one's state.
     */
    @Override
    public final int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public final void suspend() {
        // A JTA transaction can complete on a thread that has another by then.
        if (equals(TransactionSynchronizationManager.getResource(key))) {
            TransactionSynchronizationManager.unbindResource(key);
        }
    }

    @Override
    public final void resume() {
        TransactionSynchronizationManager.unbindResourceIfPossible(key);
        TransactionSynchronizationManager.bindResource(key, this);
    }

    @Override
    public void afterCompletion(int status) {
        suspend();
    }
}
