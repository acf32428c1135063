package io.github.cacheclient.internal.tx;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.write.Changes;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds one client's share of the caller's Spring transaction, and keeps what its transactions have in common. */
public final class Transactions {
    private static final Logger log = LoggerFactory.getLogger(Transactions.class);

    final Changes changes;

    private final AtomicBoolean explained = new AtomicBoolean();
    private final Cache<String, Long> tokensFirstSeen =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

    public Transactions(Changes changes) {
        this.changes = changes;
    }

    /** Listens for the starts of the manager's transactions, and says whether it can. */
    public static boolean watch(PlatformTransactionManager manager) {
        return TransactionStart.watch(manager);
    }

    /** The transaction whose connection this thread holds, even if it has just completed. */
    @Nullable
    public TransactionBuffer current() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            return null;
        }
        TransactionBuffer transaction = (TransactionBuffer) TransactionSynchronizationManager.getResource(this);
        if (transaction == null) {
            boolean running = TransactionSynchronizationManager.isSynchronizationActive();
            transaction = new TransactionBuffer(this, running);
            if (running) {
                transaction.bind();
            }
        }
        return transaction;
    }

    /** The current transaction, unless it has completed. */
    @Nullable
    public TransactionBuffer open() {
        TransactionBuffer transaction = current();
        return transaction != null && transaction.isOpen() ? transaction : null;
    }

    long firstSeen(byte[] token) {
        return tokensFirstSeen.get(Replies.text(token), unused -> System.nanoTime());
    }

    void explainUnknownStart() {
        if (explained.compareAndSet(false, true)) {
            log.info(
                    "Values loaded inside a transaction are not cached, because its snapshot may be older than an"
                            + " eviction and its start is unknown. Knowing it takes Spring 6.1 (Boot 3.2) and, without the"
                            + " starter, CacheClientBuilder.watchTransactions. Reads outside transactions are cached as usual.");
        }
    }
}
