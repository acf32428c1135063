package io.github.cacheclient.reactive;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;
import reactor.core.publisher.Mono;

/** The kinds of method that do not block, behind one set of signatures so that each test runs on them all. */
enum Kind {
    MONO,
    FLUX,
    FUTURE,
    SUSPEND;

    Methods in(ApplicationContext application) {
        Shops shops = application.getBean(Shops.class);
        SuspendingCalls kotlin = new SuspendingCalls(application.getBean(SuspendingShops.class));
        return switch (this) {
            case MONO ->
                new Methods(
                        "shop::",
                        shops::mono,
                        shops::monoSync,
                        shops::monoSave,
                        shops::monoChange,
                        shops::monoClearFirst);
            case FLUX ->
                new Methods(
                        "shops::",
                        (id, row) -> shops.flux(id, row).singleOrEmpty(),
                        (id, row) -> shops.fluxSync(id, row).singleOrEmpty(),
                        (id, row) -> shops.fluxSave(id, row).singleOrEmpty(),
                        (id, row) -> shops.fluxChange(id, row).then(),
                        row -> shops.fluxClearFirst(row).singleOrEmpty());
            case FUTURE ->
                new Methods(
                        "shop::",
                        (id, row) -> cancelling(shops.future(id, row)),
                        (id, row) -> cancelling(shops.futureSync(id, row)),
                        (id, row) -> cancelling(shops.futureSave(id, row)),
                        (id, row) -> cancelling(shops.futureChange(id, row)),
                        row -> cancelling(shops.futureClearFirst(row)));
            case SUSPEND ->
                new Methods("shop::", kotlin::find, kotlin::findSync, kotlin::save, kotlin::change, kotlin::clearFirst);
        };
    }

    private static <T> Mono<T> cancelling(CompletionStage<T> stage) {
        CompletableFuture<T> future = stage.toCompletableFuture();
        return Mono.fromFuture(future.copy()).doOnCancel(() -> future.cancel(false));
    }

    record Methods(
            String prefix,
            BiFunction<Long, Supplier<Mono<Shop>>, Mono<Shop>> find,
            BiFunction<Long, Supplier<Mono<Shop>>, Mono<Shop>> findSync,
            BiFunction<Long, Supplier<Mono<Shop>>, Mono<Shop>> save,
            BiFunction<Long, Supplier<Mono<Shop>>, Mono<?>> change,
            Function<Supplier<Mono<Shop>>, Mono<Shop>> clearFirst) {}
}
