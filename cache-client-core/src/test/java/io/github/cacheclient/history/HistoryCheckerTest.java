package io.github.cacheclient.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The checker can fail, and does so only for stale reads. */
class HistoryCheckerTest {
    private final RowHistory row = new RowHistory(0);

    @Test
    void catchesTheStaleWriteBackOfAPlainCacheAside() {
        List<StaleRead> stale = new ArrayList<>();
        try (HistoryRun run =
                new HistoryRun(Workload.seeded(1), List.of(new PlainCacheAside(), new PlainCacheAside()))) {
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
    private static final class PlainCacheAside implements CheckedCache {
        private final RedisServer redis = RedisServer.shared();

        @Override
        public Row get(int id, Function<Integer, Row> loader) {
            if (redis.call("GET", "plain-cache-aside:" + id) instanceof String text) {
                return text.isEmpty() ? null : new Row(id, Long.parseLong(text));
            }
            Row row = loader.apply(id);
            put(id, row);
            return row;
        }

        @Override
        public void put(int id, Row row) {
            redis.call("SET", "plain-cache-aside:" + id, row == null ? "" : row.version());
        }

        @Override
        public void evict(int id) {
            redis.call("DEL", "plain-cache-aside:" + id);
        }
    }
}
