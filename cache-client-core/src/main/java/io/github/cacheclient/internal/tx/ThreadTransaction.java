package io.github.cacheclient.internal.tx;

/** Ties a buffer to the Spring transaction of the current thread. */
final class ThreadTransaction extends BoundToTransaction {
    final TransactionBuffer buffer;

    private volatile boolean completed;

    ThreadTransaction(Transactions client, TransactionBuffer buffer) {
        super(client);
        this.buffer = buffer;
    }

    /** A JTA transaction can complete on another thread, which leaves this bound to the first. */
    boolean isCompleted() {
        return completed;
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        buffer.beforeCommit().join();
    }

    @Override
    public void beforeCompletion() {
        buffer.beforeCompletion();
    }

    @Override
    public void afterCommit() {
        buffer.afterCommit(ThreadConnections.usedSavepoints(), Runnable::run).join();
    }

    @Override
    public void afterCompletion(int status) {
        completed = true;
        super.afterCompletion(status);
        buffer.afterCompletion(status == STATUS_COMMITTED, status == STATUS_ROLLED_BACK, Runnable::run)
                .join();
    }
}
