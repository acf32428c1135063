package io.github.cacheclient.sample.drill;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Lost eviction: a second instance updates an item in a transaction, and dies the moment the database has committed.
 *
 * <p>That instance is a cache client of its own in this JVM, and its death is the cutting of its {@link Lifeline}. Its
 * code runs on, but neither its eviction nor anything else reaches Redis, and the readers share no memory with it.
 */
@Component
final class WriterDiesDrill extends Drill {
    private static final Logger LOG = LoggerFactory.getLogger(WriterDiesDrill.class);
    private static final long UPDATED_ID = 1;

    private final Caches caches;
    private final Items items;
    private final DataSource database;
    private final AsyncTaskExecutor background;

    WriterDiesDrill(
            Caches caches,
            Items items,
            DataSource database,
            @Qualifier("applicationTaskExecutor") AsyncTaskExecutor background) {
        super("writer-dies", 4, Duration.ofMillis(5));
        this.caches = caches;
        this.items = items;
        this.database = database;
        this.background = background;
    }

    @Override
    void run(Traffic traffic, Side side) {
        Caches.Instance writer = caches.secondInstance(name(), side);
        try {
            traffic.sendUntil(20, this::ordinary);
            traffic.expect(UPDATED_ID, updateAndDie(writer));
            traffic.mark("writer commits, dies");
        } finally {
            // A client that is closed keeps trying to deliver its evictions for two seconds, here in vain.
            background.execute(writer.close());
        }
        traffic.sendUntil(100, this::ordinary);
    }

    /** Returns the version that the database has committed. */
    private long updateAndDie(Caches.Instance writer) {
        AtomicLong version = new AtomicLong();
        try {
            new TransactionTemplate(new FatalCommit(database, writer.lifeline())).executeWithoutResult(transaction -> {
                version.set(items.update(UPDATED_ID));
                writer.cache().evict(UPDATED_ID);
            });
        } catch (Lifeline.WriterIsDead afterTheCommit) {
            // A dead process would not see this either.
        }
        return version.get();
    }

    /** Cuts the lifeline between the database's commit and Spring's after-commit callbacks. */
    @SuppressWarnings("serial") // It is never serialized.
    private static final class FatalCommit extends DataSourceTransactionManager {
        private final Lifeline lifeline;

        FatalCommit(DataSource database, Lifeline lifeline) {
            super(database);
            this.lifeline = lifeline;
        }

        @Override
        protected void doCommit(DefaultTransactionStatus transaction) {
            super.doCommit(transaction);
            lifeline.cut();
            LOG.info(
                    "The drill has cut its writer off from Redis. Warnings about Redis that follow are that writer's.");
        }
    }
}
