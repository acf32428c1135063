package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;

import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.boot.springcache.TransactionalMethodsTest.CountedTransactions;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** The tenant and the transaction of a caller's thread, when a part of its call may run on another. */
class CallersContextTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final RedisServer REDIS = RedisServer.start();
    private static final ConfigurableApplicationContext APPLICATION = Applications.start(
            REDIS,
            List.of(Tenants.class, Rows.class, CountedTransactions.class),
            "cache-client.spring-cache.enabled=true",
            "cache-client.regions.brief.strategy=logical-expire",
            "cache-client.regions.brief.ttl=1ms");

    private final Rows rows = APPLICATION.getBean(Rows.class);

    @BeforeEach
    void empty() {
        REDIS.call("FLUSHALL");
        TENANT.set("a");
    }

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REDIS.close();
    }

    @Test
    void aFutureEvictsTheKeyOfItsCallersTenant() {
        rows.find(1, "old");

        finishElsewhere(written -> rows.change(1, written));

        assertThat(rows.find(1, "new")).isEqualTo("new");
    }

    @Test
    void aMonoEvictsTheKeyOfItsCallersTenant() {
        rows.find(1, "old");

        finishElsewhere(
                written -> rows.changeReactively(1, Mono.fromFuture(written)).toFuture());

        assertThat(rows.find(1, "new")).isEqualTo("new");
    }

    @Test
    void aFutureDoesNotPutItsResultUnderTheTenantThatCompletesIt() {
        rows.find(1, "old");

        finishElsewhere(written -> rows.save(1, written));

        assertThat(rows.find(1, "written")).isEqualTo("written");
        TENANT.set("b");
        assertThat(rows.find(1, "of b")).isEqualTo("of b");
    }

    @Test
    void aFutureStillPutsUnderAnIdThatItsMethodAssigns() {
        AtomicReference<Long> id = new AtomicReference<>();
        CompletableFuture<String> written = new CompletableFuture<>();

        CompletableFuture<String> inserted = rows.insert(id, written);
        id.set(7L);
        written.complete("inserted");
        inserted.join();

        assertThat(REDIS.callOnceStored("GET", "row::7")).asString().contains("inserted");
    }

    @Test
    void aFutureThatEndsBeforeItsCallersCommitEvictsAtThatCommit() {
        new TransactionTemplate(APPLICATION.getBean(CountedTransactions.class)).executeWithoutResult(status -> {
            finishElsewhere(written -> rows.change(1, written));
            as("a", () -> rows.find(1, "old"));
        });

        assertThat(rows.find(1, "new")).isEqualTo("new");
    }

    @Test
    void aFutureThatEvictsBeforehandWritesAsItsCallersTenant() {
        rows.find(1, "old");

        REDIS.freeze(); // The eviction then cannot be done in time for the caller's thread to go on by chance.
        CompletableFuture<String> tenant = rows.delete(1);
        Mono<String> reactive = rows.deleteReactively(1);
        CompletableFuture<String> reactiveTenant = reactive.toFuture();
        REDIS.thaw();

        assertThat(tenant.join()).isEqualTo("a");
        assertThat(reactiveTenant.join()).isEqualTo("a");
        assertThat(rows.find(1, "new")).isEqualTo("new");
    }

    @Test
    void aFutureThatEvictsBeforehandDoesNotReadTheOldValue() {
        rows.find(1, "old");

        assertThat(rows.reload(1, () -> rows.find(1, "new")).join()).isEqualTo("new");
    }

    @Test
    void aLoaderFromCodeRunsAsItsCallersTenantAfterTheValueHasExpired() {
        Cache cache = APPLICATION.getBean(CacheManager.class).getCache("brief");
        AtomicInteger loads = new AtomicInteger();

        await().pollInSameThread().until(() -> {
            int earlier = loads.get();
            String row = cache.get(1, () -> {
                loads.incrementAndGet();
                return "of " + TENANT.get();
            });
            assertThat(row).isEqualTo("of a");
            return earlier > 2;
        });
    }

    /** Makes a call as the current tenant, and has a thread of another tenant end its write. */
    private static void finishElsewhere(Function<CompletableFuture<String>, CompletableFuture<String>> call) {
        CompletableFuture<String> written = new CompletableFuture<>();
        CompletableFuture<String> result = call.apply(written);
        as("b", () -> written.complete("written"));
        result.join();
    }

    private static void as(String tenant, Runnable task) {
        CompletableFuture.runAsync(
                        () -> {
                            TENANT.set(tenant);
                            task.run();
                        },
                        each -> new Thread(each).start())
                .join();
    }

    static class Tenants {
        @Bean
        RedisCacheConfiguration caches() {
            return defaultCacheConfig().computePrefixWith(name -> name.equals("row") ? "row::" : TENANT.get() + ":");
        }

        @Bean
        KeyGenerator byTenant() {
            return (target, method, arguments) -> TENANT.get() + ":" + arguments[0];
        }
    }

    @CacheConfig(cacheNames = "row", keyGenerator = "byTenant")
    static class Rows {
        @Cacheable
        public String find(long id, String row) {
            return row;
        }

        @CacheEvict
        public CompletableFuture<String> change(long id, CompletableFuture<String> written) {
            return written;
        }

        @CacheEvict
        public Mono<String> changeReactively(long id, Mono<String> written) {
            return written;
        }

        @CachePut
        public CompletableFuture<String> save(long id, CompletableFuture<String> written) {
            return written;
        }

        @CachePut(key = "#id.get()")
        public CompletableFuture<String> insert(AtomicReference<Long> id, CompletableFuture<String> written) {
            return written;
        }

        @CacheEvict(beforeInvocation = true)
        public CompletableFuture<String> delete(long id) {
            return CompletableFuture.completedFuture(TENANT.get());
        }

        @CacheEvict(beforeInvocation = true)
        public CompletableFuture<String> reload(long id, Supplier<String> read) {
            return CompletableFuture.completedFuture(read.get());
        }

        @CacheEvict(beforeInvocation = true)
        public Mono<String> deleteReactively(long id) {
            return Mono.justOrEmpty(TENANT.get());
        }
    }
}
