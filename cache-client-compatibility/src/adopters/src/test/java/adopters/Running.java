package adopters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.testkit.RedisServer;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A started application, with the bridge off or on and nothing else changed. */
public record Running(ConfigurableApplicationContext context, RedisServer redis, boolean bridge)
        implements AutoCloseable {
    public static final String NO_DATABASE =
            "spring.autoconfigure.exclude=org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration";

    public static Running start(Class<?> application, RedisServer redis, boolean bridge, String... properties) {
        Stream<String> common =
                Stream.of("test.redis.port=" + redis.port(), "cache-client.spring-cache.enabled=" + bridge);
        String[] arguments =
                Stream.concat(common, Stream.of(properties)).map("--"::concat).toArray(String[]::new);
        return new Running(
                new SpringApplicationBuilder(application)
                        .web(WebApplicationType.NONE)
                        .run(arguments),
                redis,
                bridge);
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** Waits for a key and returns its seconds to live. From Boot 4, Spring's own cache writes in the background. */
    public long awaitKey(String key) {
        await(key).until(() -> redis.call("EXISTS", key).equals(1L));
        return (Long) redis.callOnceStored("TTL", key);
    }

    public void awaitNoKey(String key) {
        await(key).until(() -> redis.call("EXISTS", key).equals(0L));
    }

    /** Keeps a test from passing only because the bridge did nothing. */
    public void assertTheClientServedHitsOnlyUnderTheBridge() {
        long hits = bean(CacheClient.class).extension().regions().stream()
                .mapToLong(region -> region.count(Count.HITS))
                .sum();
        assertThat(hits > 0).as("the client served hits").isEqualTo(bridge);
    }

    @Override
    public void close() {
        context.close();
    }
}
