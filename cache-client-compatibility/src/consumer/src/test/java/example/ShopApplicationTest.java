package example;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.testkit.RedisServer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.boot.SpringBootVersion;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

class ShopApplicationTest {
    private final RedisServer redis = RedisServer.shared();
    private final Running application = Running.shared();
    private final ShopTable table = application.bean(ShopTable.class);
    private final Shops shops = application.bean(Shops.class);

    @Test
    @Tag("main")
    void theApplicationGetsTheBootAndTheDriverThatItChose() {
        String driver = System.getProperty("driver", "Lettuce");

        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot"));
        assertThat(application.bean(RedisConnectionFactory.class).getClass().getSimpleName())
                .startsWith(driver);
        assertThat(driver.equals("Jedis") && ClassUtils.isPresent("io.lettuce.core.RedisClient", null))
                .isFalse();
    }

    @Test
    @Tag("main")
    void theMainJobRuns() {
        new MainJob(application).run();

        assertThat((Long) redis.callOnceStored("TTL", "cache:shop:1")).isBetween(400L, 600L);
    }

    @Test
    @Tag("main")
    void annotatedMethodsAreCachedUpdatedAndCleared() {
        Shop tea = table.save(31, "tea");
        table.queries.set(0);
        for (int round = 0; round < 3; round++) {
            assertThat(shops.find(31)).contains(tea);
            assertThat(shops.find(32)).isEmpty();
            assertThat(shops.between(31, 32)).containsExactly(tea);
        }
        assertThat(table.queries).hasValue(4);

        Shop coffee = shops.rename(31, "coffee");

        assertThat(shops.find(31)).contains(coffee);
        assertThat(shops.between(31, 32)).containsExactly(coffee);
    }

    @Test
    @Tag("main")
    void aRolledBackTransactionLeavesNothingInTheCache() {
        Shop tea = table.save(41, "tea");

        application.bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            Shop uncommitted = shops.rename(41, "coffee");
            assertThat(shops.find(41)).contains(uncommitted);
            transaction.setRollbackOnly();
        });

        assertThat(shops.find(41)).contains(tea);
    }

    @Test
    @Tag("main")
    void aPutNeverLandsAfterTheEvictionOfALaterUpdate() {
        shops.renameAndThen(42, "tea", new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                CompletableFuture.runAsync(() -> {
                            table.save(42, "coffee");
                            shops.forget(42);
                        })
                        .join();
            }
        });

        assertThat(shops.find(42)).contains(Shop.named(42, "coffee"));
    }

    @Test
    @Tag("lettuce")
    void aBeanThatIsShuttingDownCanStillEvict() {
        try (Running leaving = Running.start(ShopApplication.class, redis)) {
            Shops itsShops = leaving.bean(Shops.class);
            DefaultSingletonBeanRegistry beans =
                    (DefaultSingletonBeanRegistry) leaving.context().getBeanFactory();
            beans.registerDisposableBean("shops", () -> itsShops.forget(43));
            itsShops.rename(43, "tea");
            assertThat(redis.call("EXISTS", "cache:shop:43")).isEqualTo(1L);
        }

        assertThat(redis.call("EXISTS", "cache:shop:43")).isEqualTo(0L);
    }

    @Test
    @Tag("spring6")
    void anErrorHandlerThatCarriesOnDoesNotRunASynchronizedFutureAgain() {
        table.queries.set(0);

        assertThatThrownBy(shops.failingAtOnce(65)::join).hasRootCauseMessage("no future");

        assertThat(table.queries).hasValue(1);
    }

    @Test
    @Tag("spring6")
    void aKeyReadOnlyInsideTransactionsGetsCached() {
        Shop tea = table.save(51, "tea");
        table.queries.set(0);

        for (int round = 0; round < 10; round++) {
            application
                    .bean(TransactionTemplate.class)
                    .executeWithoutResult(
                            transaction -> assertThat(shops.find(51)).contains(tea));
        }

        assertThat(table.queries).hasValueBetween(1, 2);
        assertThat((Long) redis.callOnceStored("TTL", "cache:shop:51")).isBetween(400L, 600L);
    }

    @Test
    @Tag("spring6")
    void aFutureHoldsALoadPermitUntilItCompletes() {
        CompletableFuture<Shop> answer = new CompletableFuture<>();
        shops.oneAtATime(1, answer);
        await().until(() -> answer.getNumberOfDependents() > 0);

        assertThatThrownBy(shops.oneAtATime(2, completedFuture(null))::join)
                .hasCauseInstanceOf(CacheOverloadException.class);
        answer.complete(null);
        await().ignoreExceptions().until(() -> shops.oneAtATime(2, answer).join() == null);
    }

    @Test
    @Tag("spring6")
    void aFutureIsCachedWhenItCompletesOnAnotherThread() {
        CompletableFuture<Shop> answer = new CompletableFuture<>();
        Shop tea = Shop.named(61, "tea");

        CompletableFuture<Shop> pending = shops.later(61, answer);
        answer.completeAsync(() -> tea);

        assertThat(pending.join()).isEqualTo(tea);
        await().until(() -> tea.equals(shops.later(61, completedFuture(null)).join()));
    }

    @Test
    @Tag("spring6")
    void aFutureThatAnEvictionOvertookIsNotCached() {
        CompletableFuture<Shop> answer = new CompletableFuture<>();
        CompletableFuture<Shop> overtaken = shops.later(63, answer);
        await().until(() -> answer.getNumberOfDependents() > 0);

        shops.forget(63);
        answer.complete(Shop.named(63, "old"));
        overtaken.join();

        assertThat(shops.later(63, completedFuture(null)).join()).isNull();
    }

    @Test
    @Tag("spring6")
    void aSynchronizedFutureCachesItsValueAndNotItsFailure() {
        Shop tea = Shop.named(64, "tea");
        IOException failure = new IOException();

        assertThatThrownBy(shops.laterOnce(64, failedFuture(failure))::join).hasCause(failure);
        assertThat(shops.laterOnce(64, CompletableFuture.supplyAsync(() -> tea)).join())
                .isEqualTo(tea);
        assertThat(shops.laterOnce(64, failedFuture(failure)).join()).isEqualTo(tea);
    }

    @Test
    @Tag("lettuce")
    void theLocalTierAnswersAndHearsOfADelete() {
        new MainJob(application).runOnTheLocalTier(redis::calls, () -> redis.call("DEL", "cache:hot:1"));
    }

    @Test
    @Tag("bare")
    void theStarterBringsNeitherActuatorNorMeters() {
        assertThat(ClassUtils.isPresent("io.micrometer.core.instrument.MeterRegistry", null))
                .isFalse();
        assertThat(ClassUtils.isPresent("org.springframework.boot.actuate.endpoint.annotation.Endpoint", null))
                .isFalse();
    }
}
