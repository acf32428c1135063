package io.github.cacheclient.faults;

import static io.github.cacheclient.faults.FaultTest.eventually;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.behaviour.Backlog;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.history.Row;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** One instance of an application: its connection factory, its client, and a region of texts under {@link #PREFIX}. */
public final class App implements AutoCloseable {
    public static final String PREFIX = "shop:";
    public static final String REGION = "shop";

    /** For tests in which Redis never goes silent: no stall of a busy machine reaches it. */
    private static final Duration NEVER_REACHED = Duration.ofSeconds(30);

    public final DefaultCacheClient client;
    final CacheRegion<Integer, String> texts;
    private final RedisConnectionFactory factory;
    private final AtomicBoolean closed = new AtomicBoolean();

    App(RedisConnectionFactory factory, UnaryOperator<CacheClientBuilder> settings) {
        this.factory = factory;
        CacheClientBuilder builder =
                CacheClient.builder(new StringRedisTemplate(factory)).redisTimeout(NEVER_REACHED);
        client = (DefaultCacheClient) settings.apply(builder).build();
        texts = Api.CHOSEN.drive(client.region(PREFIX, String.class));
    }

    /** The same keys as {@link #texts}, for the history checker. */
    public CacheRegion<Integer, Row> rows() {
        return Api.CHOSEN.drive(client.region(PREFIX, Row.class));
    }

    /** Reads an id whose row is now {@code inDatabase}, and waits for any write-back. */
    String read(int id, String inDatabase) {
        String answer = texts.get(id, unused -> inDatabase);
        Backlog.await(client);
        return answer;
    }

    CacheStatus status() {
        return client.status();
    }

    RegionReport region() {
        return client.extension().regions().stream()
                .filter(region -> region.name().equals(REGION))
                .findFirst()
                .orElse(client.extension().regions().get(0));
    }

    public long count(Count count) {
        return region().count(count);
    }

    /** Waits until the id is served from the cache as {@code value}. */
    void cache(int id, String value) {
        eventually().until(() -> {
            read(id, value);
            long before = count(Count.HITS);
            return value.equals(read(id, value)) && count(Count.HITS) > before;
        });
    }

    /** Waits until the id is served from the local tier as {@code value}. */
    void cacheLocally(int id, String value) {
        eventually().until(() -> {
            long before = count(Count.LOCAL_HITS);
            return value.equals(read(id, value)) && count(Count.LOCAL_HITS) > before;
        });
    }

    void awaitOutage() {
        eventually().until(() -> status().outage());
    }

    /** Waits until this instance caches on {@code master} and has nothing left to replay. */
    void awaitUsing(RedisServer master) {
        awaitUsing(key -> master, "");
    }

    /** The same for the master of the Cluster slot that {@code tag} hashes to. */
    void awaitUsing(Function<String, RedisServer> masterOf, String tag) {
        String prefix = "probe:{" + tag + "}";
        eventually().ignoreException(IllegalStateException.class).until(() -> {
            String id = UUID.randomUUID().toString();
            client.queryWithPassThrough(prefix, id, Integer.class, unused -> 0, 10, TimeUnit.SECONDS);
            Backlog.await(client);
            return masterOf.apply(prefix + id).call("GET", prefix + id) instanceof String text && text.startsWith("0");
        });
        awaitReplayed();
    }

    void awaitReplayed() {
        eventually().until(() -> status().pendingEvictions() == 0 && status().pendingClears() == 0);
    }

    @Override
    public void close() throws Exception {
        if (closed.compareAndSet(false, true)) {
            client.close();
            ((DisposableBean) factory).destroy();
        }
    }
}
