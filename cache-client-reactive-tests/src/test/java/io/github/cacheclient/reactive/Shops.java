package io.github.cacheclient.reactive;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Annotated methods whose database is whatever the test passes in. */
class Shops {
    @Cacheable(cacheNames = "shop", key = "#id", unless = "#result?.name == 'draft'")
    public Mono<Shop> mono(long id, Supplier<Mono<Shop>> row) {
        return row.get();
    }

    @Cacheable(cacheNames = "shop", key = "#id", sync = true)
    public Mono<Shop> monoSync(long id, Supplier<Mono<Shop>> row) {
        return row.get();
    }

    @CachePut(cacheNames = "shop", key = "#id")
    public Mono<Shop> monoSave(long id, Supplier<Mono<Shop>> row) {
        return row.get();
    }

    @CacheEvict(cacheNames = "shop", key = "#id")
    public Mono<Void> monoChange(long id, Supplier<Mono<Shop>> row) {
        return row.get().then();
    }

    @CacheEvict(cacheNames = "shop", allEntries = true, beforeInvocation = true)
    public Mono<Shop> monoClearFirst(Supplier<Mono<Shop>> row) {
        return row.get();
    }

    @Cacheable(cacheNames = "shops", key = "#id", unless = "!#result.empty && #result[0].name == 'draft'")
    public Flux<Shop> flux(long id, Supplier<? extends Publisher<Shop>> rows) {
        return Flux.from(rows.get());
    }

    @Cacheable(cacheNames = "shops", key = "#id", sync = true, condition = "#id > 0")
    public Flux<Shop> fluxSync(long id, Supplier<? extends Publisher<Shop>> rows) {
        return Flux.from(rows.get());
    }

    @CachePut(cacheNames = "shops", key = "#id")
    public Flux<Shop> fluxSave(long id, Supplier<Mono<Shop>> row) {
        return row.get().flux();
    }

    @CacheEvict(cacheNames = "shops", key = "#id")
    public Flux<Shop> fluxChange(long id, Supplier<Mono<Shop>> row) {
        return row.get().flux();
    }

    @CacheEvict(cacheNames = "shops", allEntries = true, beforeInvocation = true)
    public Flux<Shop> fluxClearFirst(Supplier<Mono<Shop>> row) {
        return row.get().flux();
    }

    @Cacheable(cacheNames = "shop", key = "#id", unless = "#result?.name == 'draft'")
    public CompletableFuture<Shop> future(long id, Supplier<Mono<Shop>> row) {
        return row.get().toFuture();
    }

    @Cacheable(cacheNames = "shop", key = "#id", sync = true)
    public CompletableFuture<Shop> futureSync(long id, Supplier<Mono<Shop>> row) {
        return row.get().toFuture();
    }

    @CachePut(cacheNames = "shop", key = "#id")
    public CompletionStage<Shop> futureSave(long id, Supplier<Mono<Shop>> row) {
        return row.get().toFuture();
    }

    @CacheEvict(cacheNames = "shop", key = "#id")
    public CompletableFuture<Void> futureChange(long id, Supplier<Mono<Shop>> row) {
        return row.get().then().toFuture();
    }

    @CacheEvict(cacheNames = "shop", allEntries = true, beforeInvocation = true)
    public CompletableFuture<Shop> futureClearFirst(Supplier<Mono<Shop>> row) {
        return row.get().toFuture();
    }

    @Cacheable(
            cacheNames = {"shop", "other"},
            key = "#id")
    public Mono<Shop> inTwo(long id, Supplier<Mono<Shop>> row) {
        return row.get();
    }

    @Cacheable("shop")
    public Mono<Shop> monoThrowing(long id) throws IOException {
        throw new IOException("no database");
    }

    @Cacheable("shop")
    public CompletableFuture<Shop> futureThrowing(long id) throws IOException {
        throw new IOException("no database");
    }

    @Async
    @Cacheable("thread")
    public CompletableFuture<String> threadName(long id) {
        return CompletableFuture.completedFuture(Thread.currentThread().getName());
    }

    @Transactional
    @CacheEvict(cacheNames = "shop", key = "#id", beforeInvocation = true)
    public Mono<Void> changeInTransaction(long id, Supplier<Mono<Shop>> row) {
        return row.get().then();
    }

    @Transactional
    @CachePut(cacheNames = "shop", key = "#id")
    public Mono<Shop> saveInTransaction(long id, Supplier<Mono<Shop>> row) {
        return row.get();
    }
}
