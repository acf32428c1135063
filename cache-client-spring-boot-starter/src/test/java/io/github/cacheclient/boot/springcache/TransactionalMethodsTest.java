package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.testkit.RedisServer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.transaction.TransactionAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Methods with both a cache annotation and {@code @Transactional}, in the order that Boot gives the two. */
class TransactionalMethodsTest {
    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContextRunner application = Applications.on(redis)
            .withConfiguration(AutoConfigurations.of(TransactionAutoConfiguration.class))
            .withPropertyValues("cache-client.spring-cache.enabled=true")
            .withBean(CountedTransactions.class)
            .withBean(Names.class);

    @Test
    void aPutNeverLandsAfterTheEvictionOfALaterUpdate() {
        application.run(context -> {
            Names names = context.getBean(Names.class);

            names.rename(1, "first", () -> redis.call("DEL", "name::1"));
            assertThat(names.find(1, "second")).isEqualTo("second");

            names.rename(1, "third", () -> {});
            assertThat(names.find(1, "not cached")).isEqualTo("third");
        });
    }

    @Test
    void anEvictionBeforeInvocationAlsoRemovesWhatWasLoadedBeforeTheCommit() {
        application.run(context -> {
            Names names = context.getBean(Names.class);

            names.delete(2, () -> redis.call("SET", "name::2", "\"old\""));

            assertThat(names.find(2, "new")).isEqualTo("new");
        });
    }

    @Test
    void anEvictionHoldsFromTheMomentOfTheCommit() {
        application.run(context -> {
            Names names = context.getBean(Names.class);
            AtomicReference<String> read = new AtomicReference<>();
            names.find(7, "old");

            names.update(
                    7,
                    () -> read.set(CompletableFuture.supplyAsync(() -> names.find(7, "new"))
                            .join()));

            assertThat(read).hasValue("new");
        });
    }

    @Test
    void aValueThatTheCommitChangesIsNotServedAsItWasBefore() {
        application.run(context -> {
            Names names = context.getBean(Names.class);

            int[] committed = names.saveVersioned(4);

            assertThat(names.findVersioned(4, committed)).containsExactly(2);
        });
    }

    @Test
    void anotherManagersCacheIsStillWrittenOnlyAfterTheCommit() {
        CacheManager local = new ConcurrentMapCacheManager();
        application.withBean(CacheManager.class, () -> local).run(context -> {
            context.getBean(Names.class)
                    .renameLocally(5, () -> local.getCache("name").put(5L, "old"));

            assertThat(local.getCache("name").get(5L, String.class)).isEqualTo("new");
        });
    }

    @Test
    void aHitBeginsNoTransaction() {
        application.run(context -> {
            Names names = context.getBean(Names.class);
            names.find(3, "first");

            assertThat(names.find(3, "second")).isEqualTo("first");
            assertThat(context.getBean(CountedTransactions.class).begun).isEqualTo(1);
        });
    }

    @Test
    void aMethodThatReturnsAFutureStaysInItsCallersTransaction() {
        application.run(context -> {
            Names names = context.getBean(Names.class);
            TransactionTemplate transaction = new TransactionTemplate(context.getBean(CountedTransactions.class));

            Thread ranOn = transaction.execute(status -> {
                AtomicReference<Thread> thread = new AtomicReference<>();
                names.findLater(6, () -> thread.set(Thread.currentThread())).join();
                return thread.get();
            });

            assertThat(ranOn).isSameAs(Thread.currentThread());
            assertThat(names.find(6, "committed")).isEqualTo("committed");
        });
    }

    @Transactional
    static class Names {
        @Cacheable(cacheNames = "name", key = "#id")
        public CompletableFuture<String> findLater(long id, Runnable query) {
            query.run();
            return CompletableFuture.completedFuture("uncommitted");
        }

        @Cacheable(cacheNames = "name", key = "#id")
        public String find(long id, String row) {
            return row;
        }

        @CachePut(cacheNames = "name", key = "#id")
        public String rename(long id, String name, Runnable afterCommit) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    afterCommit.run();
                }
            });
            return name;
        }

        @Cacheable(cacheNames = "versioned", key = "#id")
        public int[] findVersioned(long id, int[] row) {
            return row;
        }

        @CachePut("versioned")
        public int[] saveVersioned(long id) {
            int[] version = {1};
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCompletion() {
                    version[0]++;
                }
            });
            return version;
        }

        @CachePut(cacheNames = "name", key = "#id")
        public String renameLocally(long id, Runnable afterCommit) {
            return rename(id, "new", afterCommit);
        }

        @CacheEvict(cacheNames = "name", key = "#id")
        public void update(long id, Runnable afterCommit) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    afterCommit.run();
                }
            });
        }

        @CacheEvict(cacheNames = "name", key = "#id", beforeInvocation = true)
        public void delete(long id, Runnable meanwhile) {
            meanwhile.run();
        }
    }

    @SuppressWarnings("serial")
    static class CountedTransactions extends AbstractPlatformTransactionManager {
        int begun;

        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {
            begun++;
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }
}
