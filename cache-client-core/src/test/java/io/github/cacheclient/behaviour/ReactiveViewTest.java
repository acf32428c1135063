package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

class ReactiveViewTest extends OnRedis {
    private static final Shop OLD = new Shop(1, "old");

    private Mono<Shop> load(Long id) {
        return Mono.fromSupplier(() -> db.load(id));
    }

    @Test
    void eachCallDoesWhatItsBlockingTwinDoesOnceItIsSubscribedTo() {
        ReactiveCacheRegion<Long, Shop> shops = shops(client()).reactive();
        Mono<Long> clear = shops.clear();
        Mono<Void> put = shops.put(2L, new Shop(2, "put"));

        assertThat(shops.getIfPresent(2L).block(PATIENCE)).isNull();
        assertThat(shops.get(1L, this::load).block(PATIENCE)).isEqualTo(OLD);
        assertThat(shops.getIfPresent(1L).block(PATIENCE)).isEqualTo(OLD);
        assertThat(shops.get(-1L, this::load).block(PATIENCE)).isNull();
        assertThat(shops.getAll(List.of(-2L), ids -> Mono.empty()).block(PATIENCE))
                .isEmpty();
        put.block(PATIENCE);
        assertThat(shops.getAll(ids(-2, -1), OnRedis::never).block(PATIENCE)).isEmpty();
        assertThat(shops.getAll(ids(1, 3), ids -> Mono.just(db.loadAll(ids)))
                        .block(PATIENCE)
                        .values())
                .containsExactly(OLD, new Shop(2, "put"), new Shop(3, "old"));
        shops.evict(1L).then(shops.evictAll(ids(-2, -1))).block(PATIENCE);
        assertThat(keys(SHOP + "*")).containsExactlyInAnyOrder(SHOP + 2, SHOP + 3);
        assertThat(clear.block(PATIENCE)).isEqualTo(2);
    }

    @Test
    void aLoaderGetsTheSubscribersContextAndItsErrorArrivesUnwrapped() {
        ReactiveCacheRegion<Long, Shop> shops = shops(client()).reactive();
        IOException broken = new IOException();

        assertThat(shops.get(1L, id -> Mono.deferContextual(context -> Mono.just(new Shop(id, context.get("user")))))
                        .contextWrite(Context.of("user", "ann"))
                        .block(PATIENCE))
                .isEqualTo(new Shop(1, "ann"));
        assertThat(shops.get(2L, id -> Mono.error(broken))
                        .materialize()
                        .block(PATIENCE)
                        .getThrowable())
                .isSameAs(broken);
    }

    @Test
    void disposingOfTheSubscriberWhoLoadsFailsNobodyElse() {
        DefaultCacheClient client = client();
        CompletableFuture<Shop> row = new CompletableFuture<>();
        Disposable first = shops(client)
                .reactive()
                .get(1L, id -> load(id).then(Mono.fromFuture(row)))
                .subscribe();
        until(() -> db.loads() == 1);
        Call<Shop> waiter = startWaiter(client, OnRedis::never);

        first.dispose();
        row.complete(OLD);

        assertThat(waiter.result()).isEqualTo(OLD);
        until(() -> state(client).activeLoads() == 0 && json(1, "old").equals(stored(KEY)));
    }

    @Test
    void aLoaderThatNeverEmitsIsCancelledAtTheLoadTimeoutAndFreesItsPermit() {
        CacheRegion<Long, Shop> shops = shops(client(DEFAULTS.withLoadTimeout(Duration.ofMillis(300))));
        AtomicBoolean cancelled = new AtomicBoolean();

        assertThatThrownBy(() -> shops.reactive()
                        .get(1L, id -> Mono.<Shop>never().doOnCancel(() -> cancelled.set(true)))
                        .block(PATIENCE))
                .isInstanceOf(CacheOverloadException.class);

        until(() -> cancelled.get() && shops.stats().activeLoads() == 0 && stored(KEY) == null);
    }

    @Test
    void aStaleHitInATransactionCachesNoUncommittedRow() {
        Tasks rebuilds = new Tasks();
        ReactiveCacheRegion<Long, Shop> shops = shops(client(LOGICAL, builder -> builder.rebuildExecutor(rebuilds)))
                .reactive();
        storeExpired(1);
        Function<Long, Mono<Shop>> query = id -> TransactionContextManager.currentContext()
                .map(transaction -> new Shop(id, "uncommitted"))
                .onErrorReturn(OLD);

        TransactionalOperator.create(new NoDatabase())
                .execute(transaction -> shops.get(1L, query).doOnNext(shop -> transaction.setRollbackOnly()))
                .blockLast(PATIENCE);
        rebuilds.runAll();

        assertThat(stored(KEY)).doesNotContain("uncommitted");
    }

    @Test
    void theOtherViewsWorkWithNoReactorOnTheClassPath() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!new File(entry).getName().matches("(reactor|reactive-streams|lettuce|netty).*")) {
                path.add(new File(entry).toURI().toURL());
            }
        }
        URLClassLoader application =
                closing(new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()));
        assertThat(application.getResource("reactor/core/publisher/Mono.class")).isNull();
        Callable<?> program = (Callable<?>) application
                .loadClass(WithJedis.class.getName())
                .getConstructor(int.class)
                .newInstance(redis.port());

        Call<?> run = start(() -> {
            Thread.currentThread().setContextClassLoader(application);
            return program.call();
        });

        assertThat(run.result()).isEqualTo("first second");
    }

    public record WithJedis(int port) implements Callable<String> {
        @Override
        public String call() {
            JedisConnectionFactory factory =
                    new JedisConnectionFactory(new RedisStandaloneConfiguration("127.0.0.1", port));
            factory.afterPropertiesSet();
            try (CacheClient client = CacheClient.builder(new StringRedisTemplate(factory))
                    .redisTimeout(Duration.ofSeconds(25))
                    .build()) {
                CacheRegion<Long, String> texts = client.region("text:", String.class);
                String first = texts.get(1L, id -> "first");
                texts.async().evict(1L).join();
                return first + " "
                        + texts.async()
                                .get(1L, id -> CompletableFuture.completedFuture("second"))
                                .join();
            } finally {
                factory.destroy();
            }
        }
    }

    private static final class NoDatabase extends AbstractReactiveTransactionManager {
        private static final long serialVersionUID = 1L;

        @Override
        protected Object doGetTransaction(TransactionSynchronizationManager manager) {
            return new Object();
        }

        @Override
        protected Mono<Void> doBegin(
                TransactionSynchronizationManager manager, Object transaction, TransactionDefinition definition) {
            return Mono.empty();
        }

        @Override
        protected Mono<Void> doCommit(TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
            return Mono.empty();
        }

        @Override
        protected Mono<Void> doRollback(TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
            return Mono.empty();
        }
    }
}
