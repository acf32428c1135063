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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A user's loader, of one id or of many, in the one shape that the read path calls. */
@FunctionalInterface
public interface Loader<ID, V> {

    /** Returns a value for each id, in order; null where there is no row. */
    List<@Nullable V> load(List<ID> ids);

    static <ID, V> Loader<ID, V> ofOne(Function<ID, @Nullable V> loader) {
        return ids -> Collections.singletonList(loader.apply(ids.get(0)));
    }

    static <ID, V> Loader<ID, V> ofMany(Function<Set<ID>, Map<ID, V>> loader) {
        return ids -> {
            Map<ID, V> rows = Arguments.present("the batch loader's result", loader.apply(new LinkedHashSet<>(ids)));
            // By text, as keys are: a mapper that returns Integer for Long ids must not get its rows cached as absent.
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
                    // Nor must a column that returns 1.50 for 1.5.
                    row = byAmount.get(amount);
                }
                values.add(row != null || !hasKeysLike(rows, id) ? row : rows.get(id));
            }
            return values;
        };
    }

    /** Whether {@code rows} can be asked for {@code id}, which finds rows that it matches by more than text. */
    private static boolean hasKeysLike(Map<?, ?> rows, Object id) {
        return !rows.isEmpty()
                && id.getClass().isInstance(rows.keySet().iterator().next());
    }
}
