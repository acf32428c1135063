package io.github.cacheclient.reactive;

import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.EnableAsync;
import reactor.core.publisher.Mono;

/** An application with the bridge on, on a Redis of the tests' own. */
@EnableAsync
@EnableAutoConfiguration
@Import({Shops.class, SuspendingShops.class})
class Application {
    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final Shop TEA = new Shop("tea");
    static final Shop COFFEE = new Shop("coffee");

    private static ConfigurableApplicationContext shared;

    /** Returns the one that tests share, which has no web server and uses {@link RedisServer#shared()}. */
    static synchronized ConfigurableApplicationContext shared() {
        if (shared == null) {
            shared = on(RedisServer.shared()).run();
        }
        return shared;
    }

    /** The long timeout keeps a busy machine from looking like an outage. */
    static SpringApplicationBuilder on(RedisServer redis) {
        SpringApplicationBuilder application = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties("cache-client.spring-cache.enabled=true", "cache-client.redis-timeout=20s");
        for (String prefix : List.of("spring.redis.", "spring.data.redis.")) {
            application.properties(
                    prefix + "host=" + redis.host(),
                    prefix + "port=" + redis.port(),
                    prefix + "lettuce.shutdown-timeout=0ms");
        }
        return application.properties("spring.data.redis.repositories.enabled=false");
    }

    static Supplier<Mono<Shop>> row(Shop shop) {
        return () -> Mono.justOrEmpty(shop);
    }

    static <T> T result(Mono<T> call) {
        return call.block(PATIENCE);
    }
}
