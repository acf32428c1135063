package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.Trap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.core.task.TaskDecorator;

class AsyncViewTest extends OnRedis {
    private static final Shop OLD = new Shop(1, "old");

    private final CompletableFuture<Shop> row = new CompletableFuture<>();

    static <T> T result(CompletableFuture<T> future) {
        until(future::isDone);
        return future.join();
    }

    static Throwable failure(CompletableFuture<?> future) {
        return result(
                future.handle((value, thrown) -> thrown instanceof CompletionException ? thrown.getCause() : thrown));
    }

    private CompletableFuture<Shop> load(Long id) {
        return CompletableFuture.completedFuture(db.load(id));
    }

    private CompletableFuture<Shop> held(Long id) {
        db.load(id);
        return row;
    }

    @Test
    void eachCallDoesWhatItsBlockingTwinDoes() {
        AsyncCacheRegion<Long, Shop> shops = shops(client()).async();

        assertThat(result(shops.getIfPresent(1L))).isNull();
        assertThat(result(shops.get(1L, this::load))).isEqualTo(OLD);
        assertThat(result(shops.getIfPresent(1L))).isEqualTo(OLD);
        assertThat(result(shops.get(-1L, this::load))).isNull();
        result(shops.put(2L, new Shop(2, "put")));
        assertThat(result(shops.getAll(
                                List.of(4L, 2L, -1L, 3L), ids -> CompletableFuture.completedFuture(db.loadAll(ids))))
                        .values())
                .containsExactly(new Shop(4, "old"), new Shop(2, "put"), new Shop(3, "old"));
        assertThat(db.batches).containsExactly(Set.of(3L, 4L));
        result(shops.evict(1L));
        result(shops.evictAll(ids(2, 3)));
        assertThat(keys(SHOP + "*")).containsExactlyInAnyOrder(SHOP + 4, SHOP + -1);
        assertThat(result(shops.clear())).isEqualTo(2);
    }

    @Test
    void aBadArgumentIsThrownAndAnyOtherFailureFailsTheFuture() {
        AsyncCacheRegion<Long, Shop> shops = shops(client()).async();
        RuntimeException broken = new IllegalStateException();

        assertThatThrownBy(() -> shops.get(null, this::load)).isInstanceOf(IllegalArgumentException.class);
        assertThat(failure(shops.get(1L, id -> CompletableFuture.failedFuture(broken))))
                .isSameAs(broken);
        assertThat(failure(shops.get(1L, id -> {
                    throw broken;
                })))
                .isSameAs(broken);
        assertThat(failure(shops.get(1L, id -> null))).hasMessageContaining("the loader's result is null");
        assertThat(keys(SHOP + "*")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {KEY, "!lease:"})
    void cancellingWhileRedisIsAskedLoadsNothingAndLeavesNoLease(String request) {
        FaultProxy proxy = closing(FaultProxy.to(redis));
        CacheRegion<Long, Shop> shops = shops(client(templateThrough(proxy), DEFAULTS, builder -> builder));
        Trap reply = proxy.holdReply(request);
        CompletableFuture<Shop> cancelled = shops.async().get(1L, this::held);
        reply.awaitSprung();

        cancelled.cancel(true);
        reply.release();

        assertThat(result(shops.async().get(1L, this::load))).isEqualTo(OLD);
        assertThat(db.loads()).isOne();
        until(() -> shops.stats().activeLoads() == 0);
    }

    @Test
    void cancellingTheCallerWhoLoadsOrOneWhoWaitsFailsNobodyElse() {
        DefaultCacheClient client = client(DEFAULTS.withMaxConcurrentLoads(1));
        DefaultCacheClient other = client();
        AsyncCacheRegion<Long, Shop> shops = shops(client).async();
        CompletableFuture<Shop> loading = shops.get(1L, this::held);
        until(() -> db.loads() == 1);
        Supplier<List<CompletableFuture<Shop>>> joinWatchAndQueue = () -> List.of(
                shops.get(1L, OnRedis::never), shops(other).async().get(1L, OnRedis::never), shops.get(2L, this::load));
        List<CompletableFuture<Shop>> leaving = joinWatchAndQueue.get();
        List<CompletableFuture<Shop>> staying = joinWatchAndQueue.get();
        until(() -> count(Count.WAITS, client, other) == 4);

        loading.cancel(true);
        leaving.forEach(call -> call.cancel(true));
        row.complete(OLD);

        assertThat(staying).map(AsyncViewTest::result).containsExactly(OLD, OLD, new Shop(2, "old"));
        until(() -> state(client).activeLoads() == 0);
        assertThat(stored(KEY)).isEqualTo(json(1, "old"));
    }

    @Test
    void aStageThatNeverCompletesFailsItsCallerAndKeepsOnlyItsPermit() {
        CacheRegion<Long, Shop> shops = shops(client(DEFAULTS.withLoadTimeout(Duration.ofMillis(300))));

        assertThat(failure(shops.async().get(1L, this::held))).isInstanceOf(CacheOverloadException.class);

        until(() -> stored(KEY) == null);
        assertThat(row).isNotDone();
        assertThat(shops.stats().activeLoads()).isOne();
        row.complete(OLD);
        assertThat(shops.stats().activeLoads()).isZero();
    }

    @Test
    void noCodeOfTheCallersRunsOnAnIoThread() {
        FaultProxy proxy = closing(FaultProxy.to(redis));
        AsyncCacheRegion<Long, Shop> shops = shops(client(templateThrough(proxy), DEFAULTS, builder -> builder))
                .async();
        List<String> threads = new CopyOnWriteArrayList<>();
        Runnable note = () -> threads.add(Thread.currentThread().getName());
        List<Supplier<CompletableFuture<?>>> calls = List.of(
                () -> shops.get(1L, id -> load(id).whenComplete((value, thrown) -> note.run())),
                () -> shops.getAll(ids(1, 1), OnRedis::never),
                () -> shops.getIfPresent(1L),
                () -> shops.put(1L, OLD),
                () -> shops.evict(1L),
                shops::clear);

        for (Supplier<CompletableFuture<?>> call : calls) {
            Trap reply = proxy.holdReply(SHOP);
            CompletableFuture<?> noted = call.get().thenRun(note);
            reply.release();
            result(noted);
        }

        assertThat(threads)
                .hasSize(7)
                .allMatch(name -> name.startsWith("cache-client-async-")
                        || name.equals(Thread.currentThread().getName()));
    }

    @Test
    void aLoaderHasItsCallersContextAndNobodyElses() {
        ThreadLocal<String> user = new ThreadLocal<>();
        AsyncCacheRegion<Long, Shop> shops = shops(
                        client(DEFAULTS, builder -> builder.taskDecorator(KeyScopeTest.carrying(user))))
                .async();

        for (long id = 1; id <= 20; id++) {
            String name = id % 2 == 0 ? null : "user" + id;
            user.set(name);
            MDC.setContextMap(name == null ? Map.of() : Map.of("request", name));
            CompletableFuture<Shop> read = shops.get(
                    id,
                    same -> CompletableFuture.completedFuture(new Shop(same, user.get() + " " + MDC.get("request"))));
            MDC.clear();

            assertThat(result(read).getName()).isEqualTo(name + " " + name);
        }
    }

    /** A decorator may keep what it must restore in a field of its task. */
    @Test
    void aDecoratedTaskNeverRunsOnTwoThreadsAtOnce() {
        AtomicInteger mostAtOnce = new AtomicInteger();
        TaskDecorator slowToRestore = task -> {
            AtomicInteger running = new AtomicInteger();
            return () -> {
                mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
                task.run();
                if (db.loads() == 1 && row.complete(OLD)) {
                    // This gives a second thread its chance. Correct code passes however long it takes.
                    LockSupport.parkNanos(100_000_000);
                }
                running.decrementAndGet();
            };
        };
        FaultProxy proxy = closing(FaultProxy.to(redis));
        CacheRegion<Long, Shop> shops =
                shops(client(templateThrough(proxy), DEFAULTS, builder -> builder.taskDecorator(slowToRestore)));
        Trap reply = proxy.holdReply(KEY);
        CompletableFuture<Shop> read = shops.async().get(1L, this::held);
        reply.release();

        assertThat(result(read)).isEqualTo(OLD);
        assertThat(mostAtOnce).hasValue(1);
    }

    @Test
    void theClientsThreadsInheritNoTenantFromTheCallerWhoStartsThem() throws Exception {
        InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
        tenant.set("acme");
        CompletableFuture<String> inLoader = new CompletableFuture<>();
        CompletableFuture<String> inRebuild = new CompletableFuture<>();
        FaultProxy proxy = closing(FaultProxy.to(redis));
        AsyncCacheRegion<Long, Shop> shops = shops(client(templateThrough(proxy), DEFAULTS, builder -> builder))
                .async();

        // With its first reply held, the read cannot reach its loader on this thread.
        Trap held = proxy.holdReply(KEY);
        CompletableFuture<Shop> read = shops.get(1L, id -> {
            inLoader.complete(tenant.get());
            return CompletableFuture.completedFuture(null);
        });
        held.release();
        read.get();
        Threads.named("rebuild")
                .newThread(() -> inRebuild.complete(tenant.get()))
                .start();

        assertThat(inLoader.get()).isNull();
        assertThat(inRebuild.get()).isNull();
    }

    @Test
    void closingEndsEveryCallInFlight() {
        DefaultCacheClient client = client(DEFAULTS.withMaxConcurrentLoads(1).withLoadTimeout(Duration.ofHours(1)));
        AsyncCacheRegion<Long, Shop> shops = shops(client).async();
        redis.call("SET", SHOP + 2, FOREIGN_LEASE);
        List<CompletableFuture<Shop>> calls = new ArrayList<>(List.of(shops.get(1L, this::held)));
        until(() -> db.loads() == 1);
        ids(1, 2_000).forEach(id -> calls.add(shops.get(id, this::load)));
        until(() -> count(Count.MISSES, client) == calls.size());

        client.close();
        row.complete(OLD);

        until(() -> calls.stream().allMatch(CompletableFuture::isDone));
        assertThat(calls.stream()
                        .map(AsyncViewTest::failure)
                        .filter(Objects::nonNull)
                        .limit(1))
                .isEmpty();
        assertThatThrownBy(() -> shops.get(1L, this::load)).hasMessageContaining("closed");
    }

    @Test
    void aHundredThousandQueuedCallersAllEndAtTheLoadTimeout() {
        DefaultCacheClient client = client(DEFAULTS.withLoadTimeout(Duration.ofSeconds(1)));
        AsyncCacheRegion<Long, Shop> shops = shops(client).async();
        List<?> holders =
                ids(1, 32).stream().map(id -> shops.get(-id, this::held)).toList();
        until(() -> db.loads() == holders.size());

        // Callers of one key are never refused early, so all of these queue.
        List<CompletableFuture<Shop>> calls = Stream.generate(() -> shops.get(1L, OnRedis::never))
                .limit(100_000)
                .toList();

        until(() -> calls.stream().allMatch(CompletableFuture::isDone));
        assertThat(count(Count.OVERLOADS, client)).isGreaterThanOrEqualTo(100_000);
        assertThat(catchThrowable(() -> shops(client).get(2L, OnRedis::never)))
                .hasMessageContaining(", 1 callers waiting");
    }

    @Test
    void inAThreadsTransactionAnEvictionWaitsForTheCommitAndARollbackCachesNothing() {
        AsyncCacheRegion<Long, Shop> shops = shops(client()).async();
        result(shops.get(1L, this::load));

        BulkCallsTest.transactions().executeWithoutResult(transaction -> {
            result(shops.evict(1L));
            assertThat(result(shops.get(1L, id -> CompletableFuture.completedFuture(new Shop(1, "uncommitted"))))
                            .getName())
                    .isEqualTo("uncommitted");
            result(shops.get(2L, this::load));
            result(shops.put(3L, new Shop(3, "uncommitted")));
            transaction.setRollbackOnly();
        });
        assertThat(result(shops.getIfPresent(1L))).isEqualTo(OLD);
        assertThat(result(shops.getIfPresent(2L))).isNull();
        assertThat(result(shops.getIfPresent(3L))).isNull();

        BulkCallsTest.transactions().executeWithoutResult(transaction -> {
            result(shops.evict(1L));
            assertThat(stored(KEY)).isEqualTo(json(1, "old"));
        });
        assertThat(stored(KEY)).isNull();
    }
}
