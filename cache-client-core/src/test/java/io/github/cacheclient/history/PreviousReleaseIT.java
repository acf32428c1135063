package io.github.cacheclient.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.faults.App;
import io.github.cacheclient.faults.FaultTest;
import io.github.cacheclient.history.Workload.Operation;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** A rolling deploy: the previous release and this build share keys, and neither gives a wrong value. */
class PreviousReleaseIT extends FaultTest {
    private static final RegionSettings PLAIN = RegionSettings.defaults();
    private static final String BINARY = "!bin1:";
    private static final String INTENT = "!intent:";
    private static final String TAGGED = "!tags1:";
    private static final String MARKED_ABSENCE = "!none1:";
    private static final String MARKED_JSON = "{";
    private static final String ENVELOPE = "{\"data\"";

    /** A row's text says which row and version it is. Every other version is too large to be stored as JSON. */
    public static class Article {
        public int id;
        public long version;
        public String text;

        static Article of(Row row) {
            if (row == null) {
                return null;
            }
            Article article = new Article();
            article.id = row.id();
            article.version = row.version();
            article.text = row.toString().repeat(row.version() % 2 == 0 ? 400 : 1);
            return article;
        }

        static Row checked(Article article) {
            if (article == null) {
                return null;
            }
            Row row = new Row(article.id, article.version);
            assertThat(article.text).isEqualTo(of(row).text);
            return row;
        }
    }

    private final RedisServer redis = own(RedisServer.start());
    /** How the entries of this build began that the previous release was about to read. */
    private final Set<String> met = ConcurrentHashMap.newKeySet();

    @ParameterizedTest
    @EnumSource
    void withSmallAndLargeValues(Strategy strategy) throws Exception {
        RegionSettings region = region(strategy);

        assertThat(staleReads(previous(region), current(region), MARKED_JSON, BINARY, INTENT))
                .isEmpty();
        assertThat(met.contains(ENVELOPE)).isEqualTo(strategy == Strategy.LOGICAL_EXPIRE);
    }

    @ParameterizedTest
    @EnumSource
    void withTags(Strategy strategy) throws Exception {
        RegionSettings region = region(strategy);
        CacheRegion<Integer, Article> tagged = current(region).withTags(id -> List.of("half " + id % 2));

        assertThat(staleReads(previous(region), tagged, TAGGED, INTENT)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void inAGeneration(Strategy strategy) throws Exception {
        RegionSettings region = region(strategy);
        redis.call("HSET", "cache-client:instances", "g:0-16384:" + App.PREFIX, System.currentTimeMillis() + " 7");

        assertThat(staleReads(previous(region), current(region), MARKED_JSON, BINARY, MARKED_ABSENCE))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void underInterop(Strategy strategy) throws Exception {
        RegionSettings region = region(strategy);
        PreviousRelease previous = own(new PreviousRelease(redis, App.PREFIX, region, true));
        App current = app(redis.port(), with(builder -> builder.interop(true), region));

        assertThat(staleReads(previous.region(Article.class), current.client.region(App.PREFIX, Article.class)))
                .isEmpty();
    }

    /** The previous release neither waits for other instances' local tiers, nor tells them of its own. */
    @Test
    void localTiersAreLateByLessThanASecondAndNeverForTheirOwnEvictions() throws Exception {
        RegionSettings region = PLAIN.withLocalTier();

        assertThat(staleReads(previous(region), current(region), MARKED_JSON, BINARY, INTENT))
                .noneMatch(StaleRead::onEvictingInstance)
                .allMatch(read -> read.lateness().compareTo(Duration.ofSeconds(1)) < 0);
    }

    @ParameterizedTest
    @EnumSource
    void eachHitsOnTheSmallValuesAndAbsencesOfTheOther(Strategy strategy) throws Exception {
        CacheRegion<Integer, Row> previous = own(new PreviousRelease(
                        redis, App.PREFIX, PLAIN.withStrategy(strategy), false))
                .region(Row.class);
        CacheRegion<Integer, Row> current =
                app(redis.port(), with(PATIENT, PLAIN.withStrategy(strategy))).rows();
        previous.put(1, new Row(1, 1));
        previous.put(2, null);
        current.put(3, new Row(3, 1));
        current.put(4, null);

        for (CacheRegion<Integer, Row> reader : List.of(previous, current)) {
            assertThat(Stream.of(1, 2, 3, 4).map(id -> reader.get(id, same -> new Row(id, -1))))
                    .containsExactly(new Row(1, 1), null, new Row(3, 1), null);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatThePreviousReleaseStoresDuringACommitIsGoneAfterIt(boolean put) throws Exception {
        CacheRegion<Integer, Article> previous = previous(PLAIN);
        CacheRegion<Integer, Article> current = current(PLAIN);
        AtomicLong version = new AtomicLong(1);
        Function<Integer, Article> loader = id -> Article.of(new Row(id, version.get()));
        current.get(1, loader);

        transactions(() -> {
                    assertThat((String) redis.call("GET", App.PREFIX + 1)).startsWith(INTENT);
                    assertThat(previous.get(1, loader).version).isEqualTo(1);
                    version.set(3);
                })
                .executeWithoutResult(status -> {
                    if (put) {
                        current.put(1, Article.of(new Row(1, 3)));
                    } else {
                        current.evict(1);
                    }
                });

        assertThat(previous.get(1, loader).version).isEqualTo(3);
        assertThat(current.get(1, loader).version).isEqualTo(3);
    }

    /** Logical entries expire all the time, so that each side's rebuilds meet the other's entries too. */
    private static RegionSettings region(Strategy strategy) {
        RegionSettings region = PLAIN.withStrategy(strategy);
        return strategy == Strategy.LOGICAL_EXPIRE ? region.withTtl(Duration.ofMillis(20)) : region;
    }

    private CacheRegion<Integer, Article> previous(RegionSettings region) throws Exception {
        return own(new PreviousRelease(redis, App.PREFIX, region, false)).region(Article.class);
    }

    private CacheRegion<Integer, Article> current(RegionSettings region) {
        return app(redis.port(), with(PATIENT, region)).client.region(App.PREFIX, Article.class);
    }

    @SuppressWarnings("serial")
    private static TransactionTemplate transactions(Runnable atCommit) {
        return new TransactionTemplate(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                atCommit.run();
                super.doCommit(status);
            }
        });
    }

    /** Runs both for 300 writes each, and then until the previous release has met each of the forms. */
    private List<StaleRead> staleReads(
            CacheRegion<Integer, Article> previous, CacheRegion<Integer, Article> current, String... forms) {
        HistoryRun run = own(new HistoryRun(
                Workload.seeded(13).with(Operation.values()), List.of(watched(previous), transactional(current))));
        run.awaitWrites(300);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(met).containsAll(List.of(forms)));
        List<StaleRead> stale = run.finish();
        assertThat(run.loads()).isLessThan(run.reads());
        return stale;
    }

    private CheckedCache watched(CacheRegion<Integer, Article> region) {
        return new Articles(region) {
            @Override
            public Row get(int id, Function<Integer, Row> loader) {
                if (redis.call("GET", App.PREFIX + id) instanceof String entry
                        && (entry.startsWith("!") || entry.contains("\r\t"))) {
                    Stream.of(BINARY, INTENT, TAGGED, MARKED_ABSENCE, MARKED_JSON, ENVELOPE)
                            .filter(entry::startsWith)
                            .forEach(met::add);
                }
                return super.get(id, loader);
            }
        };
    }

    /** Writes every other row in a transaction, whose commit takes a while. */
    private static CheckedCache transactional(CacheRegion<Integer, Article> region) {
        TransactionTemplate slow = transactions(() -> LockSupport.parkNanos(3_000_000));
        return new Articles(region) {
            @Override
            public void put(int id, Row row) {
                write(id, () -> super.put(id, row));
            }

            @Override
            public void evict(int id) {
                write(id, () -> super.evict(id));
            }

            private void write(int id, Runnable write) {
                if (id % 2 == 0) {
                    slow.executeWithoutResult(status -> write.run());
                } else {
                    write.run();
                }
            }
        };
    }

    /** Caches the checker's rows as articles, and checks the text of each one that comes back. */
    private static class Articles implements CheckedCache {
        private final CacheRegion<Integer, Article> region;

        Articles(CacheRegion<Integer, Article> region) {
            this.region = region;
        }

        @Override
        public Row get(int id, Function<Integer, Row> loader) {
            return Article.checked(region.get(id, loader.andThen(Article::of)));
        }

        @Override
        public void put(int id, Row row) {
            region.put(id, Article.of(row));
        }

        @Override
        public void evict(int id) {
            region.evict(id);
        }

        @Override
        public Map<Integer, Row> getAll(List<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
            return converted(region.getAll(ids, some -> converted(loader.apply(some), Article::of)), Article::checked);
        }

        @Override
        public void warmUp(List<Integer> ids, Function<Set<Integer>, Map<Integer, Row>> loader) {
            region.warmUp(ids, some -> converted(loader.apply(some), Article::of));
        }

        @Override
        public void clear(List<Integer> everyId) {
            region.clear();
        }

        private static <A, B> Map<Integer, B> converted(Map<Integer, A> values, Function<A, B> conversion) {
            Map<Integer, B> converted = new HashMap<>();
            values.forEach((id, value) -> converted.put(id, conversion.apply(value)));
            return converted;
        }
    }
}
