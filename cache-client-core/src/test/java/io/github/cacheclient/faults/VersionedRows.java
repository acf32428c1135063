package io.github.cacheclient.faults;

import com.zaxxer.hikari.HikariDataSource;
import io.github.cacheclient.CacheRegion;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** A table of 16 hot rows in a real database, each with a version, and the transactions that raise them. */
final class VersionedRows implements AutoCloseable {
    static final int IDS = 16;

    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate sql = new JdbcTemplate(pool);

    VersionedRows(String url) {
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(1);
        pool.setMaximumPoolSize(16);
    }

    void create() {
        sql.execute("create table shop as select x - 1 as id, 1 as version from system_range(1, " + IDS + ")");
    }

    /** Returns the app's rows, each tagged with its own id and its half of the table, unless tags cannot be used. */
    static CacheRegion<Integer, Long> cachedBy(App app) {
        CacheRegion<Integer, Long> rows = app.client.region(App.PREFIX, Long.class);
        return app.client.extension().interop() ? rows : rows.withTags(id -> List.of("row " + id, "half " + id % 2));
    }

    Long committedVersion(int id) {
        return sql.queryForObject("select version from shop where id = ?", Long.class, id);
    }

    /** Changes a row, and tells the cache in one of the ways that it can be told. {@code atCommit} runs on both sides of COMMIT. */
    void write(App app, SplittableRandom random, Runnable atCommit) {
        @SuppressWarnings("serial")
        DataSourceTransactionManager manager = new DataSourceTransactionManager(pool) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                atCommit.run();
                super.doCommit(status);
                atCommit.run();
            }
        };
        CacheRegion<Integer, Long> cache = cachedBy(app);
        int id = random.nextInt(IDS);
        new TransactionTemplate(manager).executeWithoutResult(status -> {
            sql.update("update shop set version = version + 1 where id = ?", id);
            switch (random.nextInt(app.client.extension().interop() ? 3 : 5)) {
                case 0 -> cache.evict(id);
                case 1 -> cache.put(id, committedVersion(id));
                case 2 -> cache.evictAll(List.of(id, random.nextInt(IDS)));
                case 3 -> app.client.evictTag("row " + id);
                default -> app.client.evictTag("half " + id % 2);
            }
            if (random.nextInt(10) == 0) {
                status.setRollbackOnly();
            }
        });
    }

    @Override
    public void close() {
        pool.close();
    }

    /** A writer in a JVM of its own, given Redis's port, the database and a seed. The seed says where it dies. */
    public static void main(String[] arguments) {
        App app = new App(Driver.LETTUCE.factory(FaultTest.at(Integer.parseInt(arguments[0]))), FaultTest.PATIENT);
        VersionedRows rows = new VersionedRows(arguments[1]);
        long seed = Long.parseLong(arguments[2]);
        SplittableRandom random = new SplittableRandom(seed);
        // Seeds die in turn just after a COMMIT, at a random moment while the writes go on, and just before a COMMIT.
        AtomicLong left = new AtomicLong(2L * random.nextInt(1, 20) - (seed % 3 == 2 ? 1 : 0));
        Executor death = seed % 3 == 1
                ? CompletableFuture.delayedExecutor(random.nextInt(50_000), TimeUnit.MICROSECONDS)
                : Runnable::run;
        while (true) {
            rows.write(app, random, () -> {
                if (left.decrementAndGet() == 0) {
                    death.execute(() -> Runtime.getRuntime().halt(0));
                }
            });
        }
    }
}
