package io.github.cacheclient.boot.springcache;

import java.util.Arrays;
import java.util.function.Supplier;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Evicts a value that changed between its put and the commit, as an entity does whose version JPA raises at flush. */
final class ChangeAtCommit implements TransactionSynchronization {
    private final Supplier<byte[]> encoding;
    private final byte[] asPut;
    private final Runnable evict;

    private ChangeAtCommit(Supplier<byte[]> encoding, Runnable evict) {
        this.encoding = encoding;
        this.asPut = encoding.get();
        this.evict = evict;
    }

    static void watch(Supplier<byte[]> encoding, Runnable evict) {
        if (TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new ChangeAtCommit(encoding, evict));
        }
    }

    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED && hasChanged()) {
            evict.run();
        }
    }

    private boolean hasChanged() {
        try {
            return !Arrays.equals(asPut, encoding.get());
        } catch (RuntimeException noLongerStorable) {
            return true;
        }
    }
}
