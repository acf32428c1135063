package io.github.cacheclient.reactive;

import static io.github.cacheclient.reactive.Application.COFFEE;
import static io.github.cacheclient.reactive.Application.TEA;
import static io.github.cacheclient.reactive.Application.result;
import static io.github.cacheclient.reactive.Application.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/** R2DBC transactions on H2. */
class TransactionsTest {
    private static final Shop UNCACHED = new Shop("uncached");

    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContext application = Application.shared();
    private final Shops shops = application.getBean(Shops.class);
    private final SuspendingCalls kotlin = new SuspendingCalls(application.getBean(SuspendingShops.class));
    private final DatabaseClient database = application.getBean(DatabaseClient.class);
    private final TransactionalOperator transactions = application.getBean(TransactionalOperator.class);
    private final ReactiveCacheRegion<Long, Shop> region = application
            .getBean(CacheClient.class)
            .<Long, Shop>region("shop::", Shop.class)
            .reactive();

    enum Through {
        REGION,
        MONO,
        SYNC_MONO,
        SUSPEND
    }

    @BeforeEach
    void oneRowAndNothingCached() {
        redis.call("FLUSHALL");
        result(database.sql("create table if not exists shop (id int primary key, name varchar)")
                .then());
        result(database.sql("merge into shop values (1, 'tea')").then());
    }

    @ParameterizedTest
    @EnumSource
    void anEvictionWaitsForTheCommit(Through way) {
        result(find(way));

        List<Shop> seen = result(transactions.transactional(change(way)
                .then(Mono.defer(() -> Mono.zip(outside(find(way)), find(way), List::of)))));

        assertThat(seen).containsExactly(TEA, COFFEE);
        assertThat(result(find(way))).isEqualTo(COFFEE);
    }

    @ParameterizedTest
    @EnumSource
    void aRollbackEvictsNothing(Through way) {
        result(find(way));

        rollBack(change(way));

        assertThat(result(shops.mono(1, row(UNCACHED)))).isEqualTo(TEA);
    }

    @ParameterizedTest
    @EnumSource
    void anUncommittedRowIsNotCached(Through way) {
        assertThat(rollBack(update().then(find(way)))).isEqualTo(COFFEE);

        assertThat(result(find(way))).isEqualTo(TEA);
    }

    @Test
    void anEarlyEvictionOrAPutWaitsForItsOwnMethodsTransaction() {
        List<Function<Supplier<Mono<Shop>>, Mono<?>>> writers = List.of(
                write -> shops.changeInTransaction(1, write),
                write -> shops.saveInTransaction(1, write),
                write -> kotlin.changeInTransaction(1, write));

        for (Function<Supplier<Mono<Shop>>, Mono<?>> writer : writers) {
            oneRowAndNothingCached();

            result(writer.apply(() -> update().then(outside(find(Through.MONO))).thenReturn(COFFEE)));

            assertThat(result(find(Through.MONO))).isEqualTo(COFFEE);
        }
    }

    private Mono<Shop> find(Through way) {
        return switch (way) {
            case REGION -> region.get(1L, id -> select());
            case MONO -> shops.mono(1, this::select);
            case SYNC_MONO -> shops.monoSync(1, this::select);
            case SUSPEND -> kotlin.find(1, this::select);
        };
    }

    private Mono<?> change(Through way) {
        return switch (way) {
            case REGION -> update().then(region.evict(1L));
            case MONO, SYNC_MONO -> shops.monoChange(1, this::update);
            case SUSPEND -> kotlin.change(1, this::update);
        };
    }

    private <T> T rollBack(Mono<T> work) {
        return result(transactions
                .execute(transaction -> {
                    transaction.setRollbackOnly();
                    return work;
                })
                .singleOrEmpty());
    }

    /** Runs a call as another request would, without the transaction in its context. */
    private static <T> Mono<T> outside(Mono<T> call) {
        return Mono.defer(() -> Mono.fromFuture(call.toFuture()));
    }

    private Mono<Shop> select() {
        return database.sql("select name from shop")
                .map((row, columns) -> new Shop(row.get(0, String.class)))
                .one();
    }

    private Mono<Shop> update() {
        return database.sql("update shop set name = 'coffee'").then().thenReturn(COFFEE);
    }
}
