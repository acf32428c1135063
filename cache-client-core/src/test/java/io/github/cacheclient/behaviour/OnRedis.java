package io.github.cacheclient.behaviour;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.slf4j.LoggerFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A healthy Redis, emptied for each test, with clients, threads and a table that end with the test. */
abstract class OnRedis {
    static final String SHOP = "cache:shop:";
    static final String KEY = SHOP + 1;
    static final String FOREIGN_LEASE = "!lease:another-instance:1";
    static final RegionSettings DEFAULTS = RegionSettings.defaults();
    static final RegionSettings LOGICAL = DEFAULTS.withStrategy(Strategy.LOGICAL_EXPIRE);

    /** How long a test waits before it fails. No passing test depends on it. */
    static final Duration PATIENCE = Duration.ofSeconds(25);

    static final RedisServer redis = RedisServer.shared();
    private static final LettuceConnectionFactory LETTUCE = lettuce(redis.port());

    final Table db = new Table();
    final Gate gate = new Gate();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Queue<Call<?>> calls = new ConcurrentLinkedQueue<>();

    private final Queue<CacheClient> clients = new ConcurrentLinkedQueue<>();

    @BeforeEach
    final void emptyRedis() {
        redis.beforeEachCall(() -> clients.forEach(Backlog::await));
        redis.call("FLUSHALL");
        redis.call("CONFIG", "RESETSTAT");
    }

    @AfterEach
    final void closeResources() throws Exception {
        redis.beforeEachCall(() -> {});
        gate.open();
        calls.forEach(Call::interrupt);
        calls.forEach(Call::awaitEnd);
        while (!resources.isEmpty()) {
            resources.pop().close();
        }
    }

    final <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    private static LettuceConnectionFactory lettuce(int port) {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(
                new RedisStandaloneConfiguration(redis.host(), port),
                LettuceClientConfiguration.builder()
                        .shutdownTimeout(Duration.ZERO)
                        .build());
        factory.afterPropertiesSet();
        return factory;
    }

    StringRedisTemplate template() {
        return new StringRedisTemplate(LETTUCE);
    }

    final StringRedisTemplate templateThrough(FaultProxy proxy) {
        LettuceConnectionFactory factory = lettuce(proxy.port());
        closing(factory::destroy);
        return new StringRedisTemplate(factory);
    }

    final StringRedisTemplate jedisTemplate() {
        JedisConnectionFactory factory =
                new JedisConnectionFactory(new RedisStandaloneConfiguration(redis.host(), redis.port()));
        factory.afterPropertiesSet();
        closing(factory::destroy);
        return new StringRedisTemplate(factory);
    }

    /** Its timeouts are long, so that a busy machine is taken for neither an outage nor a dead loader. */
    final DefaultCacheClient client(
            StringRedisTemplate template, RegionSettings shop, UnaryOperator<CacheClientBuilder> more) {
        CacheClientBuilder builder = CacheClient.builder(template)
                .redisTimeout(PATIENCE)
                .lease(Duration.ofMinutes(1))
                .region("shop", SHOP, shop);
        DefaultCacheClient client =
                (DefaultCacheClient) closing(more.apply(builder).build());
        clients.add(client);
        until(() -> !client.status().outage());
        return client;
    }

    final DefaultCacheClient client(RegionSettings shop, UnaryOperator<CacheClientBuilder> more) {
        return client(template(), shop, more);
    }

    final DefaultCacheClient client(RegionSettings shop) {
        return client(shop, builder -> builder);
    }

    final DefaultCacheClient client() {
        return client(DEFAULTS);
    }

    static CacheRegion<Long, Shop> shops(CacheClient client) {
        return client.region(SHOP, Shop.class);
    }

    static RegionReport state(DefaultCacheClient client) {
        return client.extension().regions().get(0);
    }

    static long count(Count count, DefaultCacheClient... clients) {
        if (count == Count.FENCED_WRITES) {
            Stream.of(clients).forEach(Backlog::await);
        }
        return Stream.of(clients)
                .mapToLong(client -> state(client).count(count))
                .sum();
    }

    static <V> V query(CacheClient client, Strategy strategy, long id, Class<V> type, Function<Long, V> loader) {
        return switch (strategy) {
            case PASS_THROUGH -> client.queryWithPassThrough(SHOP, id, type, loader);
            case MUTEX -> client.queryWithMutex(SHOP, id, type, loader);
            case LOGICAL_EXPIRE -> client.queryWithLogicalExpire(SHOP, id, type, loader);
        };
    }

    /** A loader for reads that must not load. */
    @SuppressWarnings({"DoNotCallSuggester", "TypeParameterUnusedInFormals"}) // It stands in for any loader.
    static <K, V> V never(K id) {
        throw new AssertionError("Loaded " + id);
    }

    static List<Long> ids(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    /** Returns what a key holds, without the whitespace that marks its shape. */
    static String stored(String key) {
        String text = (String) redis.call("GET", key);
        return text == null ? null : text.stripTrailing();
    }

    static long pttl(String key) {
        return (Long) redis.call("PTTL", key);
    }

    /** Returns the keys that match, other than the hashes through which instances know of each other. */
    static List<String> keys(String pattern) {
        return ((List<?>) redis.call("KEYS", pattern))
                .stream()
                        .map(String::valueOf)
                        .filter(key -> !key.matches(".*cache-client:(instances|local-).*"))
                        .toList();
    }

    static String json(long id, String name) {
        return "{\"id\":" + id + ",\"name\":\"" + name + "\",\"tags\":[]}";
    }

    /** Stores a shop named "stale" that expired logically {@code ago}. */
    static void storeExpired(long id, Duration ago) {
        long expiry = System.currentTimeMillis() - ago.toMillis();
        redis.call("SET", SHOP + id, "{\"data\":" + json(id, "stale") + ",\"expireTime\":" + expiry + "}");
    }

    static void storeExpired(long id) {
        storeExpired(id, Duration.ofSeconds(1));
    }

    final <T> Call<T> start(Callable<T> task) {
        Call<T> call = new Call<>(task);
        calls.add(call);
        return call;
    }

    final <T> List<Call<T>> startEach(int threads, Function<Integer, T> task) {
        return IntStream.range(0, threads)
                .mapToObj(i -> start(() -> task.apply(i)))
                .toList();
    }

    /** Starts a read of shop 1, and returns when its loader has read the row and stands at {@code at}. */
    final Call<Shop> startHeldLoad(DefaultCacheClient client, Gate at) {
        Call<Shop> call = start(() -> shops(client).get(1L, db.heldAt(at)));
        at.awaitArrivals(1);
        return call;
    }

    /** Starts a read of shop 1, and returns when it waits for somebody's load. */
    final Call<Shop> startWaiter(DefaultCacheClient client, Function<Long, Shop> loader) {
        long waits = count(Count.WAITS, client);
        Call<Shop> call = start(() -> shops(client).get(1L, loader));
        until(() -> count(Count.WAITS, client) > waits);
        return call;
    }

    static void until(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(PATIENCE)
                .until(condition);
    }

    /** Waits until the local tier has been proven, and has not been emptied since. */
    static DefaultCacheClient tracking(DefaultCacheClient client) {
        until(() -> state(client).localProblem() == null);
        return client;
    }

    /** Repeats a read until the local tier answers it, and returns that answer. */
    static <V> V fromLocalTier(DefaultCacheClient client, Supplier<V> read) {
        AtomicReference<V> answer = new AtomicReference<>();
        until(() -> {
            long hits = count(Count.LOCAL_HITS, client);
            answer.set(read.get());
            return count(Count.LOCAL_HITS, client) > hits;
        });
        return answer.get();
    }

    /** The library's log lines from now to the end of the test. */
    final List<String> logs() {
        List<String> lines = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                lines.add(event.getFormattedMessage());
            }
        };
        Logger logger = (Logger) LoggerFactory.getLogger("io.github.cacheclient");
        ch.qos.logback.classic.Level level = logger.getLevel();
        logger.setLevel(ch.qos.logback.classic.Level.INFO);
        appender.start();
        logger.addAppender(appender);
        closing(() -> {
            logger.detachAppender(appender);
            logger.setLevel(level);
        });
        return lines;
    }
}
