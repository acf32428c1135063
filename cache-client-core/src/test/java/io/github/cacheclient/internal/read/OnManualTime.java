package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.LockHelper;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.TtlJitter;
import io.github.cacheclient.history.Row;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.fleet.Fleet;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.fleet.LocalCopies;
import io.github.cacheclient.internal.fleet.UsedPrefixes;
import io.github.cacheclient.internal.format.StoredFormats;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.KeySamples;
import io.github.cacheclient.internal.region.Policy;
import io.github.cacheclient.internal.region.Region;
import io.github.cacheclient.internal.region.Regions;
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.tx.Commits;
import io.github.cacheclient.internal.tx.Transactions;
import io.github.cacheclient.internal.write.EntryEncoder;
import io.github.cacheclient.internal.write.Invalidator;
import io.github.cacheclient.internal.write.WriteIntents;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializer;

/**
 * Read paths over a real Redis, whose time, loaders and steps are all in the test's hands. The instances share one
 * connection, so Redis sees their commands in the order in which the test has them sent.
 */
abstract class OnManualTime {
    static final String PREFIX = "row:";

    /** Redis counts it in real time, of which no test takes this much. */
    static final Duration LEASE = Duration.ofMinutes(2);

    static final Keys KEYS = new Keys(RedisSerializer.string());
    private static final StoredFormats FORMATS = new StoredFormats(CacheCodec.jackson(), false);

    private static final Generations GENERATIONS = new Generations(() -> {});
    private static final UsedPrefixes USED = new UsedPrefixes();

    private static Threads threads;
    private static LettuceConnectionFactory factory;
    static Redis redis;

    ManualTime time;

    /** The database: each id's version. */
    final Map<Integer, Long> versions = new HashMap<>();

    /** Every loader call so far. */
    final List<Query> queries = new ArrayList<>();

    @BeforeAll
    static void connect() {
        factory = new LettuceConnectionFactory(
                RedisServer.shared().host(), RedisServer.shared().port());
        factory.afterPropertiesSet();
        threads = new Threads(true);
        redis = new Redis(
                factory, false, KEYS, threads, Duration.ofSeconds(30), null, new Fleet(KEYS, GENERATIONS, USED));
        Awaitility.await().pollDelay(Duration.ZERO).until(() -> !redis.isOutage());
    }

    @AfterAll
    static void disconnect() {
        redis.close();
        factory.destroy();
    }

    @BeforeEach
    final void reset() {
        RedisServer.shared().call("FLUSHALL");
        time = new ManualTime();
        versions.clear();
        queries.clear();
    }

    static Key key(int id) {
        return KEYS.of(PREFIX + id);
    }

    /** Waits for what was sent with nobody waiting, such as a poll or an unlock, and for what its reply sent. */
    static void settle() {
        for (int trip = 0; trip < 2; trip++) {
            redis.call(Request.of("EXISTS", key(0)));
        }
    }

    final void pass(Duration duration) {
        time.pass(duration);
        settle();
    }

    final List<Query> running() {
        return queries.stream().filter(query -> !query.stage.isDone()).toList();
    }

    /** One call of a loader, which has read its rows and returns them when the test says so. */
    record Query(Instance instance, Map<Integer, Row> rows, CompletableFuture<Map<Integer, Row>> stage) {
        void succeed() {
            stage.complete(rows);
        }

        void fail() {
            stage.completeExceptionally(new QueryFailure(rows.keySet()));
        }
    }

    static final class QueryFailure extends RuntimeException {
        private static final long serialVersionUID = 1L;
        final transient Set<Integer> ids;

        QueryFailure(Set<Integer> ids) {
            super("The query of " + ids + " failed");
            this.ids = ids;
        }
    }

    /** One instance of the application. */
    final class Instance {
        final Region region;
        final EntryEncoder entries;
        private final Policy<Row> policy;
        private final ReadPath path;

        Instance(RegionSettings settings) {
            this(settings, false);
        }

        Instance(RegionSettings settings, boolean sideKeys) {
            Tokens tokens = new Tokens();
            OutageLoads outage = new OutageLoads(Duration.ZERO, time);
            LocalTiers tiers = new LocalTiers(List.of(), KEYS);
            Regions regions = new Regions(
                    List.of(),
                    settings,
                    Map.of(),
                    new Regions.Parts(redis, KEYS, time, null, GENERATIONS, USED, tiers, new KeySamples()));
            Invalidator invalidator = new Invalidator(redis, KEYS, tiers, outage, new LocalCopies(redis, threads));
            WriteIntents intents = new WriteIntents(redis, threads, tokens, invalidator, LEASE);
            entries = new EntryEncoder(redis, KEYS, sideKeys, TtlJitter.uniform());
            policy = Policy.of(regions.of(PREFIX), FORMATS.<Row>of(Row.class));
            region = policy.keyspace().region;
            path = new ReadPath(
                    new ReadPath.Parts(
                            redis,
                            KEYS,
                            time,
                            tokens,
                            entries,
                            new LeasedLoads(redis, time, tokens, LockHelper.setNx(), LEASE),
                            outage,
                            GENERATIONS,
                            new TagVersions(redis, GENERATIONS),
                            tiers,
                            new Transactions(new Commits(redis, threads, invalidator, intents)),
                            Runnable::run,
                            task -> task,
                            (name, load) -> load.get()),
                    true);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The read awaits the stage.
        SteppedRead begin(Purpose purpose, CallScope.Caller caller, List<Integer> ids) {
            CallScope scope = new CallScope("", null, null, caller);
            Loader<Integer, Row> loader = Loader.ofMany(Loader.Kind.STAGE, this::query);
            return new SteppedRead(ids, path.begin(policy, purpose, scope, loader, ids));
        }

        /** Starts an asynchronous read, and runs it until it waits. */
        SteppedRead get(Integer... ids) {
            return begin(Purpose.GET, CallScope.Caller.ASYNC, List.of(ids)).run();
        }

        private CompletableFuture<Map<Integer, Row>> query(Set<Integer> ids) {
            Map<Integer, Row> rows = new HashMap<>();
            ids.forEach(id -> rows.put(id, new Row(id, versions.getOrDefault(id, 0L))));
            Query query = new Query(this, rows, new CompletableFuture<>());
            queries.add(query);
            return query.stage;
        }
    }
}
