package io.github.cacheclient.history;

import io.github.cacheclient.CacheRegion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** One instance's cache, as a {@link HistoryRun} calls it. A cache without the bulk calls gets them one id at a time. */
interface CheckedCache {
    Row get(int id, Function<Integer, Row> loader);

    void put(int id, Row row);

    void evict(int id);

    default Map<Integer, Row> getAll(List<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
        Map<Integer, Row> found = new HashMap<>();
        ids.forEach(id -> found.put(id, get(id, same -> loader.apply(Set.of(id)).get(id))));
        return found;
    }

    default void warmUp(List<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
        getAll(ids, loader);
    }

    default void clear(List<Integer> everyId) {
        everyId.forEach(this::evict);
    }

    record OfRegion(CacheRegion<Integer, Row> region) implements CheckedCache {
        @Override
        public Row get(int id, Function<Integer, Row> loader) {
            return region.get(id, loader);
        }

        @Override
        public void put(int id, Row row) {
            region.put(id, row);
        }

        @Override
        public void evict(int id) {
            region.evict(id);
        }

        @Override
        public Map<Integer, Row> getAll(List<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
            return region.getAll(ids, loader);
        }

        @Override
        public void warmUp(List<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
            region.warmUp(ids, loader);
        }

        @Override
        public void clear(List<Integer> everyId) {
            region.clear();
        }
    }
}
