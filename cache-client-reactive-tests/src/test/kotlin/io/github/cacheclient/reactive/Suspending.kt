package io.github.cacheclient.reactive

import java.util.function.Supplier
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.reactor.asFlux
import kotlinx.coroutines.reactor.awaitSingleOrNull
import kotlinx.coroutines.reactor.mono
import kotlinx.coroutines.yield
import org.springframework.cache.annotation.CacheEvict
import org.springframework.cache.annotation.CachePut
import org.springframework.cache.annotation.Cacheable
import org.springframework.transaction.annotation.Transactional
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono

data class Shop(val name: String)

/** Annotated suspend functions, whose database is whatever the test passes in. */
open class SuspendingShops {
    private var calls = 0

    @Cacheable("shop", key = "#id", unless = "#result?.name == 'draft'")
    open suspend fun find(id: Long, row: Supplier<Mono<Shop>>): Shop? = row.get().awaitSingleOrNull()

    @Cacheable("shop", key = "#id", sync = true)
    open suspend fun findSync(id: Long, row: Supplier<Mono<Shop>>): Shop? = row.get().awaitSingleOrNull()

    @CachePut("shop", key = "#id")
    open suspend fun save(id: Long, row: Supplier<Mono<Shop>>): Shop? = row.get().awaitSingleOrNull()

    @CacheEvict("shop", key = "#id")
    open suspend fun change(id: Long, row: Supplier<Mono<Shop>>) {
        row.get().awaitSingleOrNull()
    }

    @Transactional
    @CacheEvict("shop", key = "#id", beforeInvocation = true)
    open suspend fun changeInTransaction(id: Long, row: Supplier<Mono<Shop>>) {
        row.get().awaitSingleOrNull()
    }

    @CacheEvict("shop", allEntries = true, beforeInvocation = true)
    open suspend fun clearFirst(row: Supplier<Mono<Shop>>): Shop? = row.get().awaitSingleOrNull()

    @Cacheable("numbers")
    open suspend fun numbers(id: Long): List<Long> {
        yield()
        return listOf(id, calls++.toLong())
    }

    @Cacheable("flow", key = "#id")
    open fun flow(id: Long, row: Shop): Flow<Shop> = flowOf(row)
}

/** Calls each function from a coroutine, for tests that are written in Java. */
class SuspendingCalls(private val shops: SuspendingShops) {
    fun find(id: Long, row: Supplier<Mono<Shop>>): Mono<Shop> = mono { shops.find(id, row) }

    fun findSync(id: Long, row: Supplier<Mono<Shop>>): Mono<Shop> = mono { shops.findSync(id, row) }

    fun save(id: Long, row: Supplier<Mono<Shop>>): Mono<Shop> = mono { shops.save(id, row) }

    fun change(id: Long, row: Supplier<Mono<Shop>>): Mono<*> = mono { shops.change(id, row) }

    fun changeInTransaction(id: Long, row: Supplier<Mono<Shop>>): Mono<*> = mono { shops.changeInTransaction(id, row) }

    fun clearFirst(row: Supplier<Mono<Shop>>): Mono<Shop> = mono { shops.clearFirst(row) }

    fun numbers(id: Long): Mono<List<Long>> = mono { shops.numbers(id) }

    fun flow(id: Long, row: Shop): Flux<Shop> = shops.flow(id, row).asFlux()
}
