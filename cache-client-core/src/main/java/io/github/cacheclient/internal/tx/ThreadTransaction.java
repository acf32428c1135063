package io.github.cacheclient.internal.tx;

import org.jspecify.annotations.Nullable;

/** Ties a buffer to the Spring transaction of the current thread. */
final class ThreadTransaction extends BoundToTransaction {
    final TransactionBuffer buffer;

    private final Changes.Applier applier;

    ThreadTransaction(Transactions client, TransactionBuffer buffer, Changes.Applier applier) {
        super(client);
        this.buffer = buffer;
        this.applier = applier;
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        buffer.beforeCommit();
    }

    @Override
    public void beforeCompletion() {
        buffer.beforeCompletion();
    }

    @Override
    public void afterCommit() {
        apply(buffer.close(!ThreadConnections.usedSavepoints()));
    }

    @Override
    public void afterCompletion(int status) {
        super.afterCompletion(status);
        apply(buffer.afterCompletion(status == STATUS_ROLLED_BACK));
    }

    private void apply(@Nullable Changes changes) {
        if (changes != null) {
            applier.apply(changes, Runnable::run).join();
        }
    }
}
