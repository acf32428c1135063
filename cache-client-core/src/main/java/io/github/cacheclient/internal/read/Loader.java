package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.region.Arguments;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A user's loader, of one id or of many, in the one shape that the read path calls.
 *
 * @param call returns what the user's function does: its result, or a stage of it
 * @param match finds in the result a value for each id, in order; null where there is no row
 */
public record Loader<ID, V>(
        Kind kind,
        Function<List<ID>, @Nullable Object> call,
        BiFunction<List<ID>, @Nullable Object, List<@Nullable V>> match) {
    /** What the user's function returns. */
    public enum Kind {
        /** The result itself. */
        BLOCKING,

        /** A stage, which may be shared with other code, and whose work would not stop if it were cancelled. */
        STAGE,

        /** A future that stands for a subscription of our own, which is cancelled if nobody needs its result. */
        SUBSCRIPTION
    }

    /** Returns the loader of a read that loads nothing. */
    public static <ID, V> Loader<ID, V> none() {
        return ofOne(Kind.BLOCKING, id -> null);
    }

    @SuppressWarnings("unchecked") // The API's signatures give the result its type.
    public static <ID, V> Loader<ID, V> ofOne(Kind kind, Function<ID, ? extends @Nullable Object> loader) {
        return new Loader<>(kind, ids -> loader.apply(ids.get(0)), (ids, row) -> Collections.singletonList((V) row));
    }

    @SuppressWarnings("unchecked")
    public static <ID, V> Loader<ID, V> ofMany(Kind kind, Function<Set<ID>, ? extends @Nullable Object> loader) {
        return new Loader<>(
                kind,
                ids -> loader.apply(new LinkedHashSet<>(ids)),
                (ids, rows) -> inOrder(ids, (Map<ID, V>) Arguments.present("the batch loader's result", rows)));
    }

    private static <ID, V> List<@Nullable V> inOrder(List<ID> ids, Map<ID, V> rows) {
        // Rows are matched by text, as keys are: a mapper that returns Integer for Long ids must not get them cached as
        // absent.
        Map<String, V> byText = new HashMap<>();
        Map<BigDecimal, V> byAmount = new TreeMap<>();
        rows.forEach((id, row) -> {
            byText.put(String.valueOf(id), row);
            if (id instanceof BigDecimal amount) {
                byAmount.put(amount, row);
            }
        });
        List<@Nullable V> values = new ArrayList<>(ids.size());
        for (ID id : ids) {
            V row = byText.get(id.toString());
            if (row == null && id instanceof BigDecimal amount) {
                // The same goes for a column that returns 1.50 for 1.5.
                row = byAmount.get(amount);
            }
            values.add(row != null || !hasKeysLike(rows, id) ? row : rows.get(id));
        }
        return values;
    }

    /** Says whether {@code rows} can be asked for {@code id}, which finds rows that it matches by more than text. */
    private static boolean hasKeysLike(Map<?, ?> rows, Object id) {
        return !rows.isEmpty()
                && id.getClass().isInstance(rows.keySet().iterator().next());
    }
}
