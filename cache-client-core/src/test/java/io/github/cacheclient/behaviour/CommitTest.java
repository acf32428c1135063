package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.persistence.Entity;
import javax.persistence.EntityManager;
import javax.persistence.Id;
import javax.persistence.PostUpdate;
import javax.transaction.Status;
import javax.transaction.Synchronization;
import javax.transaction.TransactionSynchronizationRegistry;
import javax.transaction.UserTransaction;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.EntityManagerFactoryUtils;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What other callers read while a transaction commits, on H2 with a manager that can be held on either side of COMMIT. */
class CommitTest extends OnRedis {
    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    private final DriverManagerDataSource database = new DriverManagerDataSource(url);
    private final JdbcTemplate sql = new JdbcTemplate(database);
    private final AtomicInteger loads = new AtomicInteger();

    @BeforeEach
    void createTable() {
        sql.execute("create table shop (id bigint primary key, name varchar(20))");
        sql.execute("insert into shop values (1, 'old'), (2, 'old')");
        closing(() -> sql.execute("shutdown"));
    }

    private Shop select(Long id) {
        loads.incrementAndGet();
        return sql.query(
                "select name from shop where id = ?", row -> row.next() ? new Shop(id, row.getString(1)) : null, id);
    }

    private String read(CacheRegion<Long, Shop> region) {
        return region.get(1L, this::select).getName();
    }

    private void rename(String name) {
        sql.update("update shop set name = ? where id = 1", name);
    }

    private void commit(Runnable work, Runnable beforeCommit, Runnable afterCommit) {
        @SuppressWarnings("serial")
        DataSourceTransactionManager manager = new DataSourceTransactionManager(database) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                beforeCommit.run();
                super.doCommit(status);
                afterCommit.run();
            }
        };
        new TransactionTemplate(manager).executeWithoutResult(status -> work.run());
    }

    /** Returns when the database has committed, and Spring has not heard of it. */
    private Call<Object> committedAndHeld(Gate at, Runnable work) {
        Call<Object> writer = start(Executors.callable(() -> commit(work, () -> {}, at::pass)));
        at.awaitArrivals(1);
        return writer;
    }

    enum Write {
        EVICT,
        EVICT_ALL,
        PUT,
        EVICT_TAG,
        CLEAR_BY_TAG
    }

    private static void write(Write write, CacheClient client) {
        switch (write) {
            case EVICT -> shops(client).evict(1L);
            case EVICT_ALL -> shops(client).evictAll(List.of(2L, 1L));
            case PUT -> shops(client).put(1L, new Shop(1, "new"));
            case EVICT_TAG -> client.evictTag("shops");
            case CLEAR_BY_TAG -> shops(client).clear();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReadBetweenTheCommitAndItsEvictionIsFresh(Write write) {
        RegionSettings tagged = DEFAULTS.withTags(List.of("shops"));
        DefaultCacheClient writer = client(tagged);
        DefaultCacheClient reader = tracking(client(tagged.withLocalTier()));
        assertThat(fromLocalTier(reader, () -> read(shops(reader)))).isEqualTo("old");

        Call<Object> commit = committedAndHeld(gate, () -> {
            rename("new");
            write(write, writer);
        });

        assertThat(read(shops(reader))).isEqualTo("new");
        gate.open();
        commit.result();
        assertThat(fromLocalTier(reader, () -> read(shops(reader)))).isEqualTo("new");
    }

    @Test
    void underInteropTheValueGoesAndTheIntentKeepsToTheSideKey() {
        DefaultCacheClient client = client(DEFAULTS, builder -> builder.interop(true));
        read(shops(client));

        Call<Object> commit = committedAndHeld(gate, () -> {
            rename("new");
            shops(client).evict(1L);
        });

        assertThat(read(shops(client))).isEqualTo("new");
        assertThat(stored(KEY)).isNull();
        gate.open();
        commit.result();
        assertThat(keys("*")).isEmpty();
    }

    @Test
    void nothingThatWasLoadedOrPutBeforeTheCommitIsStored() {
        DefaultCacheClient writer = client();
        CacheRegion<Long, Shop> other = shops(client());
        Runnable interfere = () -> start(() -> {
                    assertThat(read(other)).isEqualTo("old");
                    other.put(1L, new Shop(1, "old"));
                    other.evict(1L);
                    other.clear();
                    other.warmUp(List.of(1L), db::loadAll);
                    return read(other);
                })
                .result();

        commit(
                () -> {
                    rename("new");
                    shops(writer).evict(1L);
                },
                interfere,
                () -> assertThat(start(() -> read(other)).result()).isEqualTo("new"));

        assertThat(keys("*")).isEmpty();
    }

    @Test
    void anInsertedRowPassesTheFilterFromItsCommitOn() {
        DefaultCacheClient client = client(DEFAULTS.withBloom(new Bloom(100)));
        shops(client).rebuildFilter(() -> Stream.of(1L, 2L));
        assertThat(shops(client).get(3L, OnRedis::never)).isNull();

        committedAndHeld(gate, () -> {
            sql.update("insert into shop values (3, 'new')");
            shops(client).evict(3L);
        });
        // This is what is left once the intent of a writer that died here has expired.
        redis.call("DEL", SHOP + 3);

        assertThat(shops(client).get(3L, this::select)).isEqualTo(new Shop(3, "new"));
    }

    @Test
    void aKeyStaysHiddenUntilItsLastWriterHasCompletedAndNeitherPutIsStored() {
        DefaultCacheClient client = client();
        Gate second = new Gate();
        closing(second::open);
        Call<Object> first = committedAndHeld(gate, () -> shops(client).put(1L, new Shop(1, "first")));
        Call<Object> last = committedAndHeld(second, () -> shops(client).put(1L, new Shop(1, "second")));

        gate.open();
        first.result();
        assertThat(stored(KEY)).startsWith("!intent:");
        second.open();
        last.result();

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void aDeadWritersShareOfAnIntentExpiresThoughOthersKeepWriting() {
        DefaultCacheClient client = client();
        redis.call("SET", KEY, "!intent:0,dead=200", "PX", 200);
        Call<Object> living = committedAndHeld(gate, () -> shops(client).evict(1L));

        until(() -> {
            shops(client).evict(1L);
            return !stored(KEY).contains("dead");
        });
        gate.open();
        living.result();

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void aHangingCommitKeepsItsIntentAndReadersShareOneLoadAtATime() {
        DefaultCacheClient client = client(DEFAULTS, builder -> builder.lease(Duration.ofSeconds(1)));
        committedAndHeld(gate, () -> shops(client).evict(1L));
        long sets = redis.calls("set");
        until(() -> redis.calls("set") >= sets + 5);

        Gate slow = new Gate();
        closing(slow::open);
        Call<Shop> early = start(() -> shops(client).get(1L, id -> slow.passWith(select(id))));
        slow.awaitArrivals(1);
        rename("new");
        long waits = count(Count.WAITS, client);
        List<Call<String>> late = startEach(40, i -> read(shops(client)));
        // Each waits for the intent, and then for the early load.
        until(() -> count(Count.WAITS, client) >= waits + 80 && late.stream().allMatch(Call::isParked));
        assertThat(loads).hasValue(1);
        slow.open();

        assertThat(early.result().getName()).isEqualTo("old");
        assertThat(Call.results(late)).containsOnly("new");
        assertThat(stored(KEY)).startsWith("!intent:");
    }

    @Test
    void aRollbackAfterTheIntentFreesTheKey() {
        DefaultCacheClient client = client();
        Runnable work = () -> {
            shops(client).put(1L, new Shop(1, "never committed"));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    throw new IllegalStateException("veto");
                }
            });
        };

        assertThatThrownBy(() -> commit(work, () -> {}, () -> {})).hasMessage("veto");

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void aPutFromAnAfterCommitCallbackIsStored() {
        DefaultCacheClient client = client();

        commit(
                () -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        shops(client).put(1L, new Shop(1, "new"));
                    }
                }),
                () -> {},
                () -> {});

        assertThat(stored(KEY)).isEqualTo(json(1, "new"));
    }

    @Test
    void aTransactionThatCommitsAfterCloseStillEvicts() {
        DefaultCacheClient closed = client();
        CacheRegion<Long, Shop> other = shops(client());
        read(other);
        other.get(2L, this::select);

        commit(
                () -> {
                    rename("new");
                    shops(closed).evict(1L);
                    closed.region(SHOP + 2, Shop.class).clear();
                    start(Executors.callable(closed::close)).result();
                    assertThat(start(() -> read(other)).result()).isEqualTo("old");
                },
                () -> {},
                () -> {});

        assertThat(keys("*")).isEmpty();
        assertThat(read(other)).isEqualTo("new");
    }

    @Test
    void anEmptyEvictionDoesNotKeepAClosedClientRunning() {
        DefaultCacheClient client = client();
        List<String> logs = logs();

        commit(
                () -> {
                    shops(client).evictAll(List.of());
                    client.close();
                },
                () -> {},
                () -> {});

        assertThat(logs).noneMatch(line -> line.contains("stays connected"));
    }

    @Test
    void aTransactionThatIsFullOfEvictionsStillHasRoomForATag() {
        DefaultCacheClient client = client();
        CacheRegion<Long, Shop> pages =
                client.<Long, Shop>region("page:", Shop.class).withTags(id -> List.of("shops"));
        pages.get(1L, this::select);

        new TransactionTemplate(new DataSourceTransactionManager(database)).executeWithoutResult(status -> {
            shops(client).evictAll(ids(0, 100_000));
            client.evictTag("shops");
            assertThat(pages.getIfPresent(1L)).isNull();
            status.setRollbackOnly();
        });
    }

    @Test
    void anEvictionFromATransactionalMethodThatJoinsTheCommitIsAnnouncedBeforeIt() {
        DefaultCacheClient client = client();
        TransactionTemplate joining = new TransactionTemplate(new DataSourceTransactionManager(database));
        read(shops(client));

        committedAndHeld(gate, () -> {
            rename("new");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    joining.executeWithoutResult(status -> shops(client).evict(1L));
                }
            });
        });

        assertThat(read(shops(client))).isEqualTo("new");
    }

    @Test
    void aNewTransactionInAnAfterCommitCallbackHidesNothingBeforeItsOwnCommit() {
        DefaultCacheClient client = client();
        TransactionTemplate separate = new TransactionTemplate(new DataSourceTransactionManager(database));
        separate.setPropagationBehavior(TransactionTemplate.PROPAGATION_REQUIRES_NEW);
        read(shops(client));

        commit(
                () -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        separate.executeWithoutResult(status -> {
                            shops(client).evict(1L);
                            assertThat(stored(KEY)).isEqualTo(json(1, "old"));
                        });
                    }
                }),
                () -> {},
                () -> {});

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void readersOfATagWhoseCommitHangsKeepToTheCap() {
        DefaultCacheClient client = client(DEFAULTS.withTags(List.of("shops")).withMaxConcurrentLoads(2));
        committedAndHeld(gate, () -> client.evictTag("shops"));
        Gate slow = new Gate();
        closing(slow::open);

        List<Call<Shop>> readers = startEach(12, i -> shops(client).get((long) i, id -> slow.passWith(select(id))));
        slow.awaitArrivals(2);
        until(() -> state(client).count(Count.WAITS) >= 12 && readers.stream().allMatch(Call::isParked));
        assertThat(loads).hasValue(2);
        slow.open();

        assertThat(Call.results(readers)).contains(new Shop(1, "old"), new Shop(2, "old"));
        assertThat(keys(SHOP + "*")).isEmpty();
    }

    @Entity(name = "Listened")
    @javax.persistence.Table(name = "shop")
    static class Listened {
        @Id
        Long id;

        String name;
        transient Runnable onUpdate;

        @PostUpdate
        void updated() {
            onUpdate.run();
        }
    }

    @Test
    void anEvictionFromAnEntityListenerIsAnnouncedBeforeTheCommit() {
        DefaultCacheClient client = client();
        read(shops(client));
        SessionFactory jpa = closing(new Configuration()
                .addAnnotatedClass(Listened.class)
                .setProperty("hibernate.connection.url", url)
                .buildSessionFactory());
        @SuppressWarnings("serial")
        JpaTransactionManager manager = new JpaTransactionManager(jpa) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                super.doCommit(status);
                gate.pass();
            }
        };

        start(Executors.callable(() -> new TransactionTemplate(manager).executeWithoutResult(status -> {
            EntityManager entities = EntityManagerFactoryUtils.getTransactionalEntityManager(jpa);
            Listened shop = entities.find(Listened.class, 1L);
            shop.onUpdate = () -> shops(client).evict(1L);
            shop.name = "new";
        })));
        gate.awaitArrivals(1);

        assertThat(read(shops(client))).isEqualTo("new");
    }

    /** Runs the work in Spring's scope of a JTA transaction begun elsewhere, and returns what hears of its real outcome. */
    private static Synchronization joinJta(Runnable work) {
        AtomicReference<Synchronization> registered = new AtomicReference<>();
        Object container = Proxy.newProxyInstance(
                CommitTest.class.getClassLoader(),
                new Class<?>[] {UserTransaction.class, TransactionSynchronizationRegistry.class},
                (proxy, method, args) -> switch (method.getName()) {
                    case "getStatus", "getTransactionStatus" -> Status.STATUS_ACTIVE;
                    case "registerInterposedSynchronization" -> registered.getAndSet((Synchronization) args[0]);
                    case "toString" -> "the container";
                    default -> throw new UnsupportedOperationException(method.getName());
                });
        JtaTransactionManager manager = new JtaTransactionManager((UserTransaction) container);
        manager.setTransactionSynchronizationRegistry((TransactionSynchronizationRegistry) container);
        new TransactionTemplate(manager).executeWithoutResult(status -> work.run());
        return registered.get();
    }

    @ParameterizedTest
    @ValueSource(ints = {Status.STATUS_COMMITTED, Status.STATUS_ROLLEDBACK})
    void aPutInAJoinedJtaTransactionWaitsForItsRealOutcome(int outcome) {
        DefaultCacheClient client = client();

        Synchronization container = joinJta(() -> shops(client).put(1L, new Shop(1, "new")));
        assertThat(start(() -> read(shops(client))).result()).isEqualTo("old");
        container.afterCompletion(outcome);

        assertThat(stored(KEY)).isEqualTo(outcome == Status.STATUS_COMMITTED ? json(1, "new") : null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEvictionOrClearInAJoinedJtaTransactionHoldsAtItsRealCommit(boolean clear) {
        DefaultCacheClient client = client();
        Runnable invalidate = clear ? shops(client)::clear : () -> shops(client).evict(1L);

        Synchronization container = joinJta(invalidate);
        assertThat(start(() -> read(shops(client))).result()).isEqualTo("old");
        rename("new");
        start(Executors.callable(() -> container.afterCompletion(Status.STATUS_COMMITTED)))
                .result();

        assertThat(read(shops(client))).isEqualTo("new");
        // The first thread's next transaction is its own, although the last one completed on another.
        commit(
                () -> {
                    shops(client).evict(1L);
                    assertThat(stored(KEY)).isEqualTo(json(1, "new"));
                },
                () -> {},
                () -> {});
    }
}
