package io.github.cacheclient.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.RegionStats;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The checker can fail, and does so only for stale reads. */
class HistoryCheckerTest {
    private final RowHistory row = new RowHistory(0);

    @Test
    void catchesTheStaleWriteBackOfAPlainCacheAside() {
        List<StaleRead> stale = new ArrayList<>();
        try (HistoryRun run = Workload.seeded(1).start(List.of(new PlainCacheAside(), new PlainCacheAside()))) {
            for (int round = 0; round < 200 && stale.isEmpty(); round++) {
                run.awaitWrites(25);
                stale.addAll(run.takeStaleReads());
            }
        }
        assertThat(stale).isNotEmpty().allMatch(read -> read.lateness().toNanos() > 0);
    }

    @Test
    void tellsTheEvictingInstanceFromTheOthers() {
        Row old = row.select();
        row.evicted(1, row.update());
        long later = System.nanoTime() + 1;

        assertThat(row.judge(1, later, old).orElseThrow().onEvictingInstance()).isTrue();
        assertThat(row.judge(0, later, old).orElseThrow().onEvictingInstance()).isFalse();
        assertThat(row.judge(0, later, row.select())).isEmpty();
    }

    @Test
    void allowsAnOldValueToAReadThatStartedBeforeTheEvictionReturned() {
        Row old = row.select();
        long startedAt = System.nanoTime();
        row.evicted(0, row.update());

        assertThat(row.judge(0, startedAt, old)).isEmpty();
    }

    @Test
    void catchesAnAbsenceThatWasNeverTrueOrIsNoLonger() {
        assertThatThrownBy(() -> row.judge(0, System.nanoTime(), null)).hasMessageContaining("was never null");
        while (row.select() != null) {
            row.update();
        }
        row.evicted(0, row.update());

        assertThat(row.judge(0, System.nanoTime() + 1, null)).isPresent();
    }

    /** GET, load, SET: the recipe with no fence. */
    private static final class PlainCacheAside implements CacheRegion<Integer, Row> {
        private final RedisServer redis = RedisServer.shared();

        @Override
        public Row get(Integer id, Function<Integer, Row> loader) {
            if (redis.call("GET", "plain-cache-aside:" + id) instanceof String text) {
                return text.isEmpty() ? null : new Row(id, Long.parseLong(text));
            }
            Row row = loader.apply(id);
            put(id, row);
            return row;
        }

        @Override
        public void put(Integer id, Row row) {
            redis.call("SET", "plain-cache-aside:" + id, row == null ? "" : row.version());
        }

        @Override
        public void evict(Integer id) {
            redis.call("DEL", "plain-cache-aside:" + id);
        }

        @Override
        public Map<Integer, Row> getAll(Collection<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
            throw new UnsupportedOperationException();
        }

        @Override
        public long clear() {
            throw new UnsupportedOperationException();
        }

        @Override
        public WarmUpResult warmUp(Iterable<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean rebuildFilter(Supplier<Stream<Integer>> allIds) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Row getIfPresent(Integer id) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void evictAll(Collection<Integer> ids) {
            throw new UnsupportedOperationException();
        }

        @Override
        public AsyncCacheRegion<Integer, Row> async() {
            throw new UnsupportedOperationException();
        }

        @Override
        public ReactiveCacheRegion<Integer, Row> reactive() {
            throw new UnsupportedOperationException();
        }

        @Override
        public RegionStats stats() {
            throw new UnsupportedOperationException();
        }

        @Override
        public long clearAllScopes() {
            throw new UnsupportedOperationException();
        }

        @Override
        public CacheRegion<Integer, Row> withTtl(Function<Row, Duration> ttl) {
            throw new UnsupportedOperationException();
        }

        @Override
        public CacheRegion<Integer, Row> withTags(Function<Integer, ? extends Collection<String>> tags) {
            throw new UnsupportedOperationException();
        }
    }
}
