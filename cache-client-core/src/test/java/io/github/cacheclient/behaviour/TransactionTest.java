package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.SpringVersion;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * On H2 at REPEATABLE READ, behind a pool of 5. The build runs this on the oldest Spring, which cannot tell when a
 * transaction began, and again on one that can.
 */
class TransactionTest extends OnRedis {
    private static final boolean STARTS_ARE_KNOWN = !SpringVersion.getVersion().startsWith("5.");

    private final HikariDataSource pool = closing(new HikariDataSource());
    private final JdbcTemplate sql = new JdbcTemplate(pool);
    private final AtomicInteger loads = new AtomicInteger();
    private DataSourceTransactionManager manager;
    private DefaultCacheClient client;
    private CacheRegion<Long, Shop> shops;

    @BeforeEach
    void createTable() {
        pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
        pool.setMaximumPoolSize(5);
        pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        sql.execute("create table shop (id bigint primary key, name varchar(20))");
        sql.execute("insert into shop values (1, 'old'), (2, 'old')");
        manager = new DataSourceTransactionManager(pool);
        assertThat(CacheClientBuilder.watchTransactions(manager)).isEqualTo(STARTS_ARE_KNOWN);
        use(client());
    }

    private void use(DefaultCacheClient chosen) {
        client = chosen;
        shops = shops(chosen);
    }

    private Shop select(Long id) {
        loads.incrementAndGet();
        return sql.query(
                "select name from shop where id = ?", row -> row.next() ? new Shop(id, row.getString(1)) : null, id);
    }

    private String read() {
        return shops.get(1L, this::select).getName();
    }

    private void rename(String name) {
        sql.update("update shop set name = ? where id = 1", name);
    }

    private void renameAndEvict(String name) {
        rename(name);
        shops.evict(1L);
    }

    private void inTransaction(int propagation, Consumer<TransactionStatus> work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(work);
    }

    private void commit(Runnable work) {
        inTransaction(TransactionDefinition.PROPAGATION_REQUIRES_NEW, status -> work.run());
    }

    private void rollBack(Runnable work) {
        inTransaction(TransactionDefinition.PROPAGATION_REQUIRES_NEW, status -> {
            work.run();
            status.setRollbackOnly();
        });
    }

    private void elsewhere(Runnable work) {
        start(Executors.callable(work)).result();
    }

    /** After this, the next transaction to load shop 1 may store it. */
    private void missInAnEarlierTransaction() {
        commit(this::read);
    }

    @Test
    @EnabledIfSystemProperty(named = "expected.spring", matches = ".+")
    void theBuildSuppliedTheSpringThatItMeantTo() {
        assertThat(SpringVersion.getVersion()).isEqualTo(System.getProperty("expected.spring"));
    }

    @Test
    void anEvictionTakesEffectAtCommit() {
        commit(() -> {
            renameAndEvict("new");
            elsewhere(() -> assertThat(read()).isEqualTo("old"));
            assertThat(stored(KEY)).isEqualTo(json(1, "old"));
        });

        assertThat(read()).isEqualTo("new");
    }

    @Test
    void aValueThatChangesBetweenItsPutAndTheCommitIsEvicted() {
        read();
        commit(() -> {
            Shop shop = new Shop(1, "before the flush");
            shops.put(1L, shop);
            shop.setName("after the flush");
        });

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void uncommittedRowsAreNotCachedByAnotherManagersTransactionInside() {
        HikariDataSource otherPool = closing(new HikariDataSource());
        otherPool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
        DataSourceTransactionManager other = new DataSourceTransactionManager(otherPool);
        CacheClientBuilder.watchTransactions(other);
        missInAnEarlierTransaction();

        rollBack(() -> {
            rename("uncommitted");
            new TransactionTemplate(other)
                    .executeWithoutResult(status -> assertThat(read()).isEqualTo("uncommitted"));
        });

        assertThat(read()).isEqualTo("old");
    }

    @Test
    void amongManyMissesATransactionStallsNobodyAndCachesNoUncommittedRow() {
        ids(100, 160).forEach(id -> shops.get(id, db::load));

        rollBack(() -> {
            rename("uncommitted");
            Shop own = shops.get(1L, id -> {
                assertThat(String.valueOf(stored(KEY))).doesNotStartWith("!lease:");
                return select(id);
            });
            assertThat(own.getName()).isEqualTo("uncommitted");
            elsewhere(() -> assertThat(read()).isEqualTo("old"));
        });

        assertThat(read()).isEqualTo("old");
    }

    @Test
    void aRollbackLeavesTheCacheAsItWas() {
        read();
        rollBack(() -> {
            renameAndEvict("new");
            assertThat(shops.clear()).isZero();
        });

        assertThat(stored(KEY)).isEqualTo(json(1, "old"));
    }

    @Test
    void anEvictionTakesEffectWhenTheOutcomeIsUnknown() {
        assertEvictsWhenCommitThenThrows(new TransactionSystemException("the reply to COMMIT was lost"));
    }

    /** Spring answers a translated exception from COMMIT with a rollback, and reports that as the outcome. */
    @Test
    void anEvictionTakesEffectWhenACommitThatFailedMayHaveGoneThrough() {
        assertEvictsWhenCommitThenThrows(new QueryTimeoutException("the reply to COMMIT came too late"));
    }

    private void assertEvictsWhenCommitThenThrows(RuntimeException failure) {
        read();
        manager = new DataSourceTransactionManager(pool) {
            private static final long serialVersionUID = 1L;

            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                super.doCommit(status);
                throw failure;
            }
        };

        assertThatThrownBy(() -> commit(() -> renameAndEvict("new"))).isInstanceOf(failure.getClass());
        assertThat(read()).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTransactionBegunByTheFirstCompletionCallbackKeepsItsOwnEvictions(boolean outerRollsBack) {
        TransactionSynchronization listener = new TransactionSynchronization() {
            @Override
            public int getOrder() {
                return HIGHEST_PRECEDENCE;
            }

            @Override
            public void afterCompletion(int status) {
                commit(() -> {
                    renameAndEvict("new");
                    elsewhere(TransactionTest.this::read);
                });
            }
        };
        Consumer<Runnable> outer = outerRollsBack ? this::rollBack : this::commit;
        outer.accept(() -> {
            TransactionSynchronizationManager.registerSynchronization(listener);
            shops.evict(2L);
        });

        assertThat(read()).isEqualTo("new");
    }

    @Test
    void setsPastWhatATransactionMayHoldBecomeEvictions() {
        CacheRegion<Long, String> texts = client.region(SHOP, String.class);
        String large = "x".repeat(12 << 20);
        redis.call("SET", SHOP + 3, "\"old\"");
        commit(() -> ids(1, 3).forEach(id -> texts.put(id, large)));

        assertThat(keys("*")).containsOnly(SHOP + 1, SHOP + 2);
    }

    @Test
    void aKeyOfAnotherTypeAtCommitKeepsNoOtherChangeFromTheCache() {
        ids(3, 4).forEach(id -> shops.put(id, new Shop(id, "old")));
        List<String> logs = logs();
        commit(() -> {
            ids(1, 3).forEach(id -> shops.put(id, new Shop(id, "new")));
            shops.evict(4L);
            shops.evict(5L);
            redis.call("DEL", KEY);
            redis.call("RPUSH", KEY, "data");
            redis.call("RPUSH", SHOP + 5, "data");
            redis.call("SET", SHOP + 3, json(3, "overtaking"));
        });

        assertThat(keys("*")).containsOnly(KEY, SHOP + 2, SHOP + 5);
        assertThat(stored(SHOP + 2)).isEqualTo(json(2, "new"));
        assertThat(logs).anyMatch(line -> line.contains("not all of its changes"));
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICT", "SET", "CLEAR"})
    void aTransactionReadsItsOwnChangesAndNobodyElseDoes(Invalidation way) {
        use(client(DEFAULTS.withLocalTier()));
        fromLocalTier(client, this::read);
        commit(() -> {
            rename("new");
            way.after(db, client);
            assertThat(read()).isEqualTo("new");
            elsewhere(() -> assertThat(read()).isEqualTo("old"));
        });

        assertThat(read()).isEqualTo("new");
    }

    @Test
    void aSetIsStoredAfterCommitAndNotAfterRollback() {
        rollBack(() -> shops.put(1L, new Shop(1, "undone")));
        assertThat(read()).isEqualTo("old");

        commit(() -> {
            shops.put(1L, new Shop(1, "new"));
            assertThat(stored(KEY)).startsWith("!mark:");
        });
        assertThat(stored(KEY)).isEqualTo(json(1, "new"));
    }

    @ParameterizedTest
    @EnumSource
    void aDeferredSetDeletesInsteadIfTheKeyWasTouchedMeanwhile(Invalidation way) {
        commit(() -> {
            shops.put(1L, new Shop(1, "overtaken"));
            elsewhere(() -> way.after(db, client));
        });

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void uncommittedRowsAreNeverCached() {
        missInAnEarlierTransaction();
        rollBack(() -> {
            rename("uncommitted");
            assertThat(read()).isEqualTo("uncommitted");
            assertThat(String.valueOf(stored(KEY))).doesNotContain("uncommitted");
        });

        assertThat(read()).isEqualTo("old");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOldSnapshotIsNeverCached(boolean anotherMissesFirst) {
        missInAnEarlierTransaction();
        commit(() -> {
            select(2L);
            elsewhere(() -> commit(() -> renameAndEvict("new")));
            if (anotherMissesFirst) {
                elsewhere(this::missInAnEarlierTransaction);
            }
            assertThat(read()).as("the snapshot's row").isEqualTo("old");
            assertThat(read()).as("the snapshot's row").isEqualTo("old");
        });

        assertThat(read()).isEqualTo("new");
    }

    @Test
    void anEvictionBetweenLoadAndCommitVoidsTheWriteBack() {
        missInAnEarlierTransaction();
        commit(() -> {
            read();
            elsewhere(() -> renameAndEvict("new"));
        });

        assertThat(read()).isEqualTo("new");
    }

    @Test
    void aRowThatTheTransactionChangesAfterReadingItIsNotCachedEvenBriefly() {
        missInAnEarlierTransaction();
        commit(() -> {
            rename("halfway");
            read();
            renameAndEvict("new");
            redis.call("CONFIG", "RESETSTAT");
        });

        assertThat(redis.calls("set")).as("the write intent, and no value").isOne();
        assertThat(read()).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyReadOnlyInsideTransactionsIsCachedWithItsFullTtl(boolean interop) {
        assumeTrue(STARTS_ARE_KNOWN, "needs Spring 6.1");
        use(client(DEFAULTS.withJitter(0), builder -> builder.interop(interop)));
        for (int i = 0; i < 5; i++) {
            commit(() -> assertThat(read()).isEqualTo("old"));
        }

        assertThat(loads).hasValue(2);
        assertThat(pttl(KEY)).isBetween(1_770_000L, 1_800_000L);
    }

    @Test
    void theMarkerOfAnUnknownIdLastsNoLongerThanItsAbsenceWould() {
        assumeTrue(STARTS_ARE_KNOWN, "needs Spring 6.1");
        commit(() -> assertThat(shops.get(99L, this::select)).isNull());

        until(() -> pttl(SHOP + 99) <= DEFAULTS.nullTtl().toMillis());
        assertThat(stored(SHOP + 99)).startsWith("!mark:");
    }

    @Test
    void whereTheStartIsUnknownNothingIsCachedAndTheLogSaysWhyOnce() {
        manager = new DataSourceTransactionManager(pool);
        List<String> logs = logs();
        for (int i = 0; i < 3; i++) {
            commit(() -> assertThat(read()).isEqualTo("old"));
        }

        assertThat(keys("*")).isEmpty();
        assertThat(logs).singleElement().asString().contains("not cached", "Spring 6.1");
    }

    @Test
    void whatASavepointUndidIsNotCached() {
        missInAnEarlierTransaction();
        commit(() -> inTransaction(TransactionDefinition.PROPAGATION_NESTED, savepoint -> {
            rename("undone");
            assertThat(read()).isEqualTo("undone");
            shops.put(2L, new Shop(2, "undone"));
            savepoint.setRollbackOnly();
        }));

        assertThat(read()).isEqualTo("old");
        assertThat(shops.get(2L, this::select).getName()).isEqualTo("old");
    }

    @Test
    void anInnerTransactionsEvictionOutlivesTheOuterRollback() {
        read();
        rollBack(() -> {
            shops.evict(2L);
            commit(() -> renameAndEvict("new"));
            assertThat(stored(KEY)).isNull();
        });

        assertThat(read()).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(
            ints = {TransactionDefinition.PROPAGATION_REQUIRES_NEW, TransactionDefinition.PROPAGATION_NOT_SUPPORTED})
    void aSuspendedTransactionKeepsItsChangesToItself(int propagation) {
        missInAnEarlierTransaction();
        commit(() -> {
            renameAndEvict("new");
            inTransaction(propagation, inner -> assertThat(read()).isEqualTo("old"));
            assertThat(read()).isEqualTo("new");
        });

        assertThat(read()).isEqualTo("new");
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
    }

    @Test
    void anOuterTransactionDoesNotBorrowTheStartOfAnInnerOne() {
        commit(() -> {
            select(2L);
            commit(() -> renameAndEvict("new"));
            missInAnEarlierTransaction();
            rollBack(() -> select(2L));
            inTransaction(
                    TransactionDefinition.PROPAGATION_REQUIRED,
                    joined -> assertThat(read()).isEqualTo("old"));
        });

        assertThat(read()).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEvictionInACompletionCallbackIsSeenAtOnce(boolean cacheWasUsedBefore) {
        read();
        List<String> seen = new ArrayList<>();
        commit(() -> {
            if (cacheWasUsedBefore) {
                read();
            }
            rename("new");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    shops.evict(1L);
                    seen.add(read());
                }

                @Override
                public void afterCompletion(int status) {
                    seen.add(stored(KEY));
                    shops.put(2L, new Shop(2, "late"));
                }
            });
        });

        assertThat(seen).containsExactly("new", null);
        assertThat(stored(SHOP + 2)).isEqualTo(json(2, "late"));
        assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
    }

    @Test
    void aStampedeOfTransactionsWaitsForNeitherALeaseNorAPermit() {
        use(client(DEFAULTS.withMaxConcurrentLoads(1)));
        Call<Shop> needsAConnection = start(() -> shops.get(1L, id -> select(gate.passWith(id))));
        gate.awaitArrivals(1);
        List<Call<String>> calls = startEach(50, i -> new TransactionTemplate(manager).execute(status -> read()));

        assertThat(Call.results(calls)).containsOnly("old");
        assertThat(count(Count.WAITS, client)).isZero();
        gate.open();
        assertThat(needsAConnection.result().getName()).isEqualTo("old");
    }

    @Test
    void nobodyWaitsForATransactionsLoad() {
        start(() -> new TransactionTemplate(manager).execute(status -> shops.get(1L, db.heldAt(gate))));
        gate.awaitArrivals(1);

        assertThat(read()).isEqualTo("old");
        assertThat(stored(KEY)).isEqualTo(json(1, "old"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRebuildNeverRunsInItsCallersTransaction(boolean executorRunsOnCaller) {
        use(client(LOGICAL, builder -> executorRunsOnCaller ? builder.rebuildExecutor(Runnable::run) : builder));
        storeExpired(1);
        rollBack(() -> {
            rename("uncommitted");
            assertThat(read()).isEqualTo("stale");
        });
        until(() -> !read().equals("stale"));

        assertThat(read()).isEqualTo("old");
    }

    @Test
    void aTransactionEnabledTemplateChangesNothing() {
        for (StringRedisTemplate template : List.of(template(), jedisTemplate())) {
            template.setEnableTransactionSupport(true);
            use(client(template, DEFAULTS, builder -> builder));
            shops.put(1L, new Shop(1, "cached"));
            commit(() -> {
                template.opsForValue().set("the application's", "queued");
                assertThat(read()).isEqualTo("cached");
                renameAndEvict("new");
            });

            assertThat(read()).isEqualTo("new");
            assertThat(redis.call("DEL", "the application's")).isEqualTo(1L);
        }
    }

    @Test
    void aRowInsertedInATransactionPassesTheFilter() {
        use(client(DEFAULTS.withBloom(new Bloom(100))));
        shops.rebuildFilter(() -> Stream.of(1L, 2L));
        commit(() -> {
            sql.update("insert into shop values (3, 'inserted')");
            shops.evict(3L);
            assertThat(shops.get(3L, this::select)).isEqualTo(new Shop(3, "inserted"));
        });

        assertThat(shops.get(3L, this::select)).isEqualTo(new Shop(3, "inserted"));
    }

    @Test
    void warmUpAndFilterRebuildsAreRefusedInsideATransaction() {
        use(client(DEFAULTS.withBloom(new Bloom(100))));
        commit(() -> {
            assertThatIllegalStateException()
                    .isThrownBy(() -> shops.warmUp(ids(1, 2), OnRedis::never))
                    .withMessageContaining("transaction");
            assertThatIllegalStateException()
                    .isThrownBy(() -> shops.rebuildFilter(Stream::of))
                    .withMessageContaining("transaction");
        });
    }
}
