package io.github.cacheclient.internal.tx;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds one client's share of the Spring transaction on the caller's thread, and keeps what those have in common. */
public final class Transactions {
    private static final Logger log = LoggerFactory.getLogger(Transactions.class);

    private final Commits commits;
    private final AtomicBoolean explained = new AtomicBoolean();
    private final Cache<String, Long> fencesFirstSeen =
            Caffeine.newBuilder().maximumSize(100_000).executor(Runnable::run).build();

    public Transactions(Commits commits) {
        this.commits = commits;
    }

    /** Listens for the starts of the manager's transactions, and says whether it can. */
    public static boolean watch(PlatformTransactionManager manager) {
        return TransactionStart.watch(manager);
    }

    /** Returns the transaction whose connection this thread holds, even if it has just completed. */
    public @Nullable TransactionBuffer current() {
        return TransactionSynchronizationManager.isActualTransactionActive() ? bound() : null;
    }

    private TransactionBuffer bound() {
        ThreadTransaction known = (ThreadTransaction) TransactionSynchronizationManager.getResource(this);
        if (known != null && !known.isCompleted()) {
            return known.buffer;
        }
        boolean running = TransactionSynchronizationManager.isSynchronizationActive();
        TransactionBuffer buffer =
                new TransactionBuffer(commits, new ThreadSnapshot(TransactionStart.current()), running);
        if (running) {
            new ThreadTransaction(this, buffer).bind();
        }
        return buffer;
    }

    private final class ThreadSnapshot implements TransactionBuffer.Snapshot {
        private final @Nullable TransactionStart start;

        ThreadSnapshot(@Nullable TransactionStart start) {
            this.start = start;
        }

        @Override
        public boolean storesPuts() {
            return true;
        }

        @Override
        public boolean isCommitting() {
            return CommitOnStack.isFound();
        }

        @Override
        public boolean storesLoads() {
            if (start == null && explained.compareAndSet(false, true)) {
                log.info(
                        "Values loaded inside a transaction are not cached, because its snapshot may be older than an"
                                + " eviction and its start is unknown. Knowing it takes Spring 6.1 (Boot 3.2) and, without the"
                                + " starter, CacheClientBuilder.watchTransactions. Reads outside transactions are cached as usual.");
            }
            return start != null && !start.insideAnother;
        }

        @Override
        public boolean isNewerThan(String fence) {
            return start != null && start.nanos - fencesFirstSeen.get(fence, unused -> System.nanoTime()) > 0;
        }
    }
}
