package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.util.List;
import java.util.function.Function;
import javax.persistence.EntityManager;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Under open-in-view a request keeps its connection from its first query on, so it must not wait for one that has none. */
class OpenInViewTest extends OnRedis {
    private static final int POOL = 10;

    private static HikariDataSource pool;
    private static SessionFactory hibernate;

    @BeforeAll
    static void startHibernate() {
        pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:open-in-view");
        pool.setMaximumPoolSize(POOL);
        Configuration configuration = new Configuration()
                // Spring's HibernateJpaVendorAdapter sets this mode.
                .setProperty("hibernate.connection.handling_mode", "DELAYED_ACQUISITION_AND_HOLD");
        configuration.getProperties().put("hibernate.connection.datasource", pool);
        hibernate = configuration.buildSessionFactory();
    }

    @AfterAll
    static void stopHibernate() {
        hibernate.close();
        pool.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void requestsThatHoldTheWholePoolDoNotWaitForALoaderThatNeedsIt(boolean loaderIsOnTheSameInstance) {
        DefaultCacheClient client = client();
        CacheRegion<Long, Shop> loaders = shops(loaderIsOnTheSameInstance ? client : client());
        List<Call<Shop>> holders = startEach(
                POOL,
                i -> request(session -> {
                    query(session);
                    return shops(client).get(gate.passWith(1L), id -> load(session, id));
                }));
        gate.awaitArrivals(POOL);
        Call<Shop> leaseHolder = start(() -> request(session -> loaders.get(1L, id -> load(session, id))));
        until(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 1);

        gate.open();

        assertThat(Call.results(holders)).containsOnly(new Shop(1, "old"));
        assertThat(leaseHolder.result()).isEqualTo(new Shop(1, "old"));
    }

    @Test
    void requestsThatHaveNotQueriedStillShareOneLoad() {
        DefaultCacheClient client = client();
        List<Call<Shop>> requests =
                startEach(30, i -> request(session -> shops(client).get(1L, id -> gate.passWith(load(session, id)))));
        until(() -> count(Count.WAITS, client) >= 29);

        gate.open();

        assertThat(Call.results(requests)).containsOnly(new Shop(1, "old"));
        assertThat(db.loads()).isOne();
    }

    private Shop load(EntityManager session, long id) {
        query(session);
        return db.load(id);
    }

    private static void query(EntityManager session) {
        session.createNativeQuery("select 1").getSingleResult();
    }

    /** Binds a session to the thread, as Spring's open-in-view interceptor does. */
    private static Shop request(Function<EntityManager, Shop> controller) {
        EntityManager session = hibernate.createEntityManager();
        TransactionSynchronizationManager.bindResource(hibernate, new EntityManagerHolder(session));
        try {
            return controller.apply(session);
        } finally {
            TransactionSynchronizationManager.unbindResource(hibernate);
            session.close();
        }
    }
}
