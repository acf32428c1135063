package io.github.cacheclient.reactive;

import static io.github.cacheclient.reactive.Application.COFFEE;
import static io.github.cacheclient.reactive.Application.PATIENCE;
import static io.github.cacheclient.reactive.Application.TEA;
import static io.github.cacheclient.reactive.Application.result;
import static io.github.cacheclient.reactive.Application.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.RegionStats;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.reactive.Kind.Methods;
import io.github.cacheclient.testkit.RedisServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class AnnotationsTest {
    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContext application = Application.shared();
    private final Shops shops = application.getBean(Shops.class);

    @BeforeEach
    void empty() {
        redis.call("FLUSHALL");
    }

    @ParameterizedTest
    @EnumSource
    void aResultIsCachedPutAndEvicted(Kind kind) {
        Methods methods = kind.in(application);

        assertThat(result(methods.find().apply(1L, row(TEA)))).isEqualTo(TEA);
        assertThat(result(methods.find().apply(1L, row(COFFEE)))).isEqualTo(TEA);
        assertThat(result(methods.findSync().apply(1L, row(COFFEE)))).isEqualTo(TEA);
        assertThat(result(methods.save().apply(1L, row(COFFEE)))).isEqualTo(COFFEE);
        assertThat(result(methods.find().apply(1L, row(TEA)))).isEqualTo(COFFEE);
        result(methods.change().apply(1L, row(null)));
        assertThat(result(methods.findSync().apply(1L, row(TEA)))).isEqualTo(TEA);
        assertThat(result(methods.clearFirst().apply(() -> methods.find().apply(1L, row(COFFEE)))))
                .isEqualTo(COFFEE);
    }

    @ParameterizedTest
    @EnumSource
    void absenceIsCachedButNotAFailureOrWhatUnlessRulesOut(Kind kind) {
        Methods methods = kind.in(application);
        Supplier<Mono<Shop>> failing = () -> Mono.error(new IOException("no database"));

        assertThat(result(methods.find().apply(1L, row(null)))).isNull();
        assertThat(result(methods.find().apply(1L, row(TEA)))).isNull();
        result(methods.find().apply(2L, row(new Shop("draft"))));
        assertFailsWithIoException(methods.find().apply(2L, failing).toFuture());
        assertFailsWithIoException(methods.findSync().apply(2L, failing).toFuture());
        assertThat(result(methods.find().apply(2L, row(TEA)))).isEqualTo(TEA);
        assertFailsWithIoException(methods.change().apply(2L, failing).toFuture());
        assertThat(result(methods.find().apply(2L, row(COFFEE)))).isEqualTo(TEA);
    }

    @ParameterizedTest
    @EnumSource
    void aLoadThatAnEvictionOvertookIsNotStored(Kind kind) {
        Methods methods = kind.in(application);
        Supplier<Mono<Shop>> overtaken =
                () -> methods.change().apply(1L, row(null)).thenReturn(TEA);

        result(methods.find().apply(1L, overtaken));
        result(methods.findSync().apply(1L, overtaken));

        assertThat(result(methods.find().apply(1L, row(COFFEE)))).isEqualTo(COFFEE);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingTheCallerThatBeganALoadFailsNobodyElse(Kind kind) {
        Methods methods = kind.in(application);
        Sinks.One<Shop> database = Sinks.one();
        AtomicInteger loads = new AtomicInteger();
        Supplier<Mono<Shop>> slow = () -> database.asMono().doOnSubscribe(subscription -> loads.incrementAndGet());
        Disposable first = methods.findSync().apply(1L, slow).subscribe();
        await().until(() -> loads.get() == 1);
        RegionStats stats = application
                .getBean(CacheClient.class)
                .extension()
                .region(methods.prefix().replace("::", ""), methods.prefix(), Shop.class)
                .stats();
        long waits = stats.count(Count.WAITS);
        CompletableFuture<Shop> second = methods.findSync().apply(1L, slow).toFuture();
        await().until(() -> stats.count(Count.WAITS) > waits);

        first.dispose();
        database.tryEmitValue(TEA).orThrow();

        assertThat(second).succeedsWithin(PATIENCE).isEqualTo(TEA);
        assertThat(loads).hasValue(1);
        await().until(() -> stats.activeLoads() == 0);
    }

    @ParameterizedTest
    @EnumSource
    void aWriterThatIsCancelledStillEvicts(Kind kind) {
        Methods methods = kind.in(application);
        Sinks.One<Shop> written = Sinks.one();
        result(methods.find().apply(1L, row(TEA)));
        Disposable writer = methods.change().apply(1L, written::asMono).subscribe();
        await().until(() -> written.currentSubscriberCount() == 1);

        writer.dispose();
        written.tryEmitValue(COFFEE).orThrow();

        await().until(() -> redis.call("GET", methods.prefix() + 1) == null);
    }

    @Test
    void aFluxIsCachedWholeAndOneThatIsNotCachedMayBeEndless() {
        result(shops.flux(1, () -> Flux.just(TEA, COFFEE)).next());

        assertThat(result(shops.fluxSync(1, Flux::empty).collectList())).containsExactly(TEA, COFFEE);
        assertThat(result(shops.fluxSync(0, () -> Flux.just(TEA).concatWith(Flux.never()))
                        .next()))
                .isEqualTo(TEA);
    }

    @Test
    void eachSubscriptionAsksTheCacheAgainWithItsOwnContext() {
        Mono<Shop> call = shops.mono(1, () -> Mono.deferContextual(context -> Mono.just(context.<Shop>get("row"))));

        assertThat(result(call.contextWrite(context -> context.put("row", TEA))))
                .isEqualTo(TEA);
        result(shops.monoChange(1, row(null)));
        assertThat(result(call.contextWrite(context -> context.put("row", COFFEE))))
                .isEqualTo(COFFEE);
    }

    @Test
    void aHitInTheSecondCacheIsNotCopiedToTheFirst() {
        result(shops.inTwo(1, row(TEA)));
        result(shops.monoChange(1, row(null)));

        assertThat(result(shops.inTwo(1, row(COFFEE)))).isEqualTo(TEA);
        assertThat(result(shops.mono(1, row(COFFEE)))).isEqualTo(COFFEE);
    }

    @Test
    void whatAMethodThrowsFailsItsResult() throws IOException {
        assertFailsWithIoException(shops.monoThrowing(1).toFuture());
        assertFailsWithIoException(shops.futureThrowing(1));
    }

    @Test
    void anAsyncMethodStaysOnItsExecutor() {
        String thread = shops.threadName(1).join();

        assertThat(thread).startsWith("task-");
        assertThat(shops.threadName(1).join()).isEqualTo(thread);
    }

    @Test
    void aSuspendFunctionsKeyAndTypeLeaveOutItsContinuation() {
        SuspendingCalls kotlin = new SuspendingCalls(application.getBean(SuspendingShops.class));
        List<Long> first = result(kotlin.numbers(7));
        result(kotlin.flow(1, TEA).then());

        assertThat(result(kotlin.numbers(7))).isEqualTo(first);
        assertThat(redis.call("EXISTS", "numbers::7")).isEqualTo(1L);
        assertThat(result(kotlin.flow(1, COFFEE).collectList())).containsExactly(TEA);
    }

    private static void assertFailsWithIoException(CompletableFuture<?> call) {
        assertThat(call).failsWithin(PATIENCE).withThrowableThat().withCauseInstanceOf(IOException.class);
    }
}
