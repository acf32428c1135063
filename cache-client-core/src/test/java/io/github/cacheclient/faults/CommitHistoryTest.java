package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.tools.Server;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The history checker, measuring from the database's commit. Before each read it asks the database which version is
 * committed, and the cache must then yield that one or a later one. {@code -Dcommit.rounds} repeats the faults.
 */
class CommitHistoryTest extends FaultTest {
    private static final int ROUNDS = Integer.getInteger("commit.rounds", 1);
    private static final RegionSettings PLAIN = RegionSettings.defaults();
    private static final RegionSettings LOCAL = PLAIN.withLocalTier();

    static {
        System.setProperty("h2.bindAddress", "127.0.0.1");
    }

    private final String name = "mem:" + UUID.randomUUID();

    /** H2 can reuse a query's result across a commit or a rollback, which makes its own versions go backwards. */
    private final VersionedRows rows = own(new VersionedRows("jdbc:h2:" + name + ";OPTIMIZE_REUSE_RESULTS=FALSE"));

    private final Queue<String> stale = new ConcurrentLinkedQueue<>();
    private final AtomicLong reads = new AtomicLong();
    private final AtomicLong writes = new AtomicLong();
    private final List<Future<?>> workers = new CopyOnWriteArrayList<>();
    private volatile boolean running = true;

    @BeforeEach
    void createTable() {
        rows.create();
    }

    /** Without Redis an instance cannot hear of commits, so it must reuse no result. */
    private static UnaryOperator<CacheClientBuilder> settings(
            UnaryOperator<CacheClientBuilder> base, RegionSettings region) {
        return with(builder -> base.apply(builder).outageTtl(Duration.ZERO), region);
    }

    private void repeat(Consumer<SplittableRandom> step) {
        SplittableRandom random = new SplittableRandom(workers.size());
        workers.add(inBackground(() -> {
            while (running) {
                step.accept(random);
                LockSupport.parkNanos(random.nextInt(2_000_000));
            }
            return null;
        }));
    }

    private void check(App app, int id, boolean async) {
        long committed = rows.committedVersion(id);
        CacheRegion<Integer, Long> cache = VersionedRows.cachedBy(app);
        long read = async
                ? cache.async()
                        .get(id, same -> CompletableFuture.completedFuture(rows.committedVersion(id)))
                        .join()
                : cache.get(id, rows::committedVersion);
        if (read < committed || read > rows.committedVersion(id)) {
            stale.add("row " + id + " read as " + read + " after " + committed + " was committed");
        }
        reads.incrementAndGet();
    }

    private void keepReading(App app) {
        repeat(random -> check(app, random.nextInt(VersionedRows.IDS), random.nextBoolean()));
    }

    private void keepWriting(App app) {
        repeat(random -> {
            rows.write(app, random, () -> LockSupport.parkNanos(1_000_000));
            writes.incrementAndGet();
            LockSupport.parkNanos(4_000_000);
        });
    }

    private void await(AtomicLong counter, int more) {
        long wanted = counter.get() + more;
        eventually().until(() -> counter.get() >= wanted || workers.stream().anyMatch(Future::isDone));
    }

    private void checkEveryRow(App app) {
        IntStream.range(0, VersionedRows.IDS).forEach(id -> check(app, id, false));
    }

    private void assertNoStaleRead(App... readers) throws Exception {
        running = false;
        for (Future<?> worker : workers) {
            worker.get();
        }
        Stream.of(readers).forEach(this::checkEveryRow);
        assertThat(stale).isEmpty();
    }

    private void awaitHits(App app, Count tier) {
        eventually().until(() -> app.count(tier) > 20 || workers.stream().anyMatch(Future::isDone));
    }

    @ParameterizedTest
    @CsvSource({"STANDALONE,false", "STANDALONE,true", "SENTINEL,false", "CLUSTER,false"})
    void withSeveralWritersOnEachRow(Topology topology, boolean interop) throws Exception {
        Deployment redis = own(Deployment.start(topology));
        UnaryOperator<CacheClientBuilder> base = builder -> builder.interop(interop);
        App plain = app(
                redis,
                settings(base, PLAIN.withStrategy(Strategy.LOGICAL_EXPIRE).withTtl(Duration.ofMillis(50))));
        App local = app(redis, settings(base, LOCAL));
        Stream.of(plain, plain, local, local).forEach(this::keepReading);
        Stream.of(plain, local).forEach(this::keepWriting);

        await(writes, 120 * ROUNDS);
        awaitHits(plain, Count.HITS);
        awaitHits(local, Count.LOCAL_HITS);

        assertNoStaleRead(plain, local);
    }

    @Test
    void withWritersThatDie() throws Exception {
        RedisServer redis = own(RedisServer.start());
        Server database = Server.createTcpServer("-tcpPort", "0").start();
        own(database::stop);
        App reader = app(redis.port(), settings(PATIENT, LOCAL));
        keepReading(reader);
        awaitHits(reader, Count.LOCAL_HITS);

        for (int seed = 0; seed < 2 * ROUNDS; seed++) {
            Process writer = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            VersionedRows.class.getName(),
                            "" + redis.port(),
                            "jdbc:h2:tcp://127.0.0.1:" + database.getPort() + "/" + name,
                            "" + seed)
                    .redirectErrorStream(true)
                    .start();
            own(writer::destroyForcibly);
            String output = new String(writer.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(writer.waitFor()).as(output).isZero();
            checkEveryRow(reader);
        }

        // The dead writer's intents expire, and every row is cached again.
        eventually()
                .until(() -> IntStream.range(0, VersionedRows.IDS)
                        .allMatch(id -> VersionedRows.cachedBy(reader).getIfPresent(id) != null));
        assertNoStaleRead(reader);
    }

    @ParameterizedTest
    @ValueSource(strings = {"delayed", "frozen", "cut"})
    void withALocalTierOnABadLink(String fault) throws Exception {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        App local = app(network.port(), settings(IMPATIENT, LOCAL));
        keepReading(local);
        keepWriting(app(redis.port(), PATIENT));

        for (int round = 0; round < ROUNDS; round++) {
            long hits = local.count(Count.LOCAL_HITS);
            eventually().until(() -> local.count(Count.LOCAL_HITS) > hits + 50);
            switch (fault) {
                case "delayed" -> network.delay(Duration.ofMillis(30));
                case "frozen" -> network.blackHole();
                default -> network.cut();
            }
            await(writes, 30);
            network.heal();
        }

        assertNoStaleRead(local);
    }

    @Test
    void withEveryInstanceRestartedDuringAnOutage() throws Exception {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        SplittableRandom random = new SplittableRandom(1);
        App app = app(network.port(), settings(IMPATIENT, LOCAL));

        for (int round = 0; round < ROUNDS; round++) {
            awaitAllCached(app);
            network.blackHole();
            for (int write = 0; write < 20; write++) {
                rows.write(app, random, () -> {});
            }
            app.close();
            app = app(network.port(), settings(IMPATIENT, LOCAL));
            Object before = redis.call("HGET", "cache-client:instances", "g:0-16384:shop:");
            network.heal();
            eventually()
                    .until(() ->
                            !Objects.equals(before, redis.call("HGET", "cache-client:instances", "g:0-16384:shop:")));
            checkEveryRow(app);
        }

        assertNoStaleRead(app);
    }

    private void awaitAllCached(App app) {
        CacheRegion<Integer, Long> cache = VersionedRows.cachedBy(app);
        eventually()
                .until(() -> IntStream.range(0, VersionedRows.IDS)
                        .allMatch(
                                id -> cache.get(id, rows::committedVersion) != null && cache.getIfPresent(id) != null));
        eventually().until(() -> app.status().pendingEvictions() == 0);
        pass(200);
    }

    @Test
    void withRestoresFromOldSnapshots() throws Exception {
        RedisServer redis = own(RedisServer.start());
        App reader = app(redis.port(), settings(PATIENT, LOCAL));
        SplittableRandom random = new SplittableRandom(2);
        keepReading(reader);

        for (int round = 0; round < ROUNDS; round++) {
            awaitAllCached(reader);
            redis.call("SAVE");
            // This writer takes its memory of what it evicted away with it.
            App writer = app(redis.port(), PATIENT);
            for (int write = 0; write < 20; write++) {
                rows.write(writer, random, () -> {});
            }
            writer.close();
            long beats = redis.calls("hset");
            eventually().until(() -> redis.calls("hset") > beats + 24);
            redis.restart();
            reader.awaitUsing(redis);
            await(reads, 50);
        }

        assertNoStaleRead(reader);
    }

    /** Memory is full of keys that last longer, so values, versions and intents are all evicted or refused at times. */
    @Test
    void withTagsUnderEveryMaxmemoryPolicy() throws Exception {
        RedisServer redis = own(RedisServer.start());
        App app = app(redis.port(), settings(PATIENT, PLAIN));
        SplittableRandom random = new SplittableRandom(3);
        String ballast = "x".repeat(20_000);
        redis.call("CONFIG", "SET", "maxmemory", Long.parseLong(redis.info("used_memory")) + 400_000);
        keepReading(app);

        for (String policy : List.of(
                "allkeys-random",
                "allkeys-lru",
                "allkeys-lfu",
                "volatile-random",
                "volatile-lru",
                "volatile-lfu",
                "volatile-ttl",
                "noeviction")) {
            redis.call("CONFIG", "SET", "maxmemory-policy", policy);
            for (int write = 0; write < 25 * ROUNDS; write++) {
                // A full Redis may refuse the ballast.
                Throwable refusal =
                        catchThrowable(() -> redis.call("SET", "ballast:" + random.nextLong(), ballast, "EX", 100_000));
                if (refusal != null) {
                    assertThat(refusal).hasMessageContaining("OOM");
                }
                rows.write(app, random, () -> {});
                checkEveryRow(app);
            }
        }

        assertThat(Long.parseLong(redis.info("evicted_keys"))).isPositive();
        assertNoStaleRead(app);
    }
}
