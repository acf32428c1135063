package io.github.cacheclient.benchmarks.subject;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Stands for the database: every loader ends here, and is counted. */
public final class Table implements Function<Long, @Nullable Object> {
    private final LongAdder loads = new LongAdder();
    private volatile Function<Long, @Nullable Object> rows = id -> null;

    /** Answers from {@code rows} from now on, and counts from zero. */
    public void serve(Function<Long, @Nullable Object> rows) {
        this.rows = rows;
        loads.reset();
    }

    /** Returns the number of rows asked for. */
    public long loads() {
        return loads.sum();
    }

    @Override
    public @Nullable Object apply(Long id) {
        loads.increment();
        return rows.apply(id);
    }

    CompletableFuture<@Nullable Object> applyAsync(Long id) {
        return CompletableFuture.<@Nullable Object>completedFuture(apply(id));
    }

    Mono<Object> applyReactive(Long id) {
        return Mono.fromSupplier(() -> apply(id));
    }

    Map<Long, Object> applyAll(Set<Long> ids) {
        Map<Long, Object> found = new HashMap<>();
        ids.forEach(id -> found.computeIfAbsent(id, this));
        return found;
    }
}
