package io.github.cacheclient.reactive;

import static io.github.cacheclient.reactive.Application.COFFEE;
import static io.github.cacheclient.reactive.Application.TEA;
import static io.github.cacheclient.reactive.Application.result;
import static io.github.cacheclient.reactive.Application.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.reactive.Kind.Methods;
import io.github.cacheclient.testkit.RedisServer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Watches a WebFlux server's event loops with BlockHound. */
class EventLoopTest {
    private static final Queue<String> BLOCKED = new ConcurrentLinkedQueue<>();

    /** BlockHound never watches a thread that was at work while it was being installed, so it comes before the server. */
    @BeforeAll
    static void installBlockHound() {
        BlockHound.install(hound -> hound
                // Executors and Lettuce hold locks for a few instructions, and two threads meet there by chance.
                .allowBlockingCallsInside("java.util.concurrent.locks.ReentrantLock", "lock")
                .allowBlockingCallsInside("io.lettuce.core.protocol.SharedLock", "doExclusive")
                .blockingMethodCallback(
                        method -> BLOCKED.add(Thread.currentThread().getName() + " called " + method + " at "
                                + Arrays.toString(new Throwable().getStackTrace()))));
    }

    @Test
    void noCallBlocksItsThreadEvenWithRedisFrozen() {
        try (RedisServer redis = RedisServer.start();
                ConfigurableApplicationContext application = Application.on(redis)
                        .sources(Endpoints.class)
                        .web(WebApplicationType.REACTIVE)
                        .run("--server.address=127.0.0.1", "--server.port=0", "--cache-client.redis-timeout=500ms")) {
            WebClient browser = WebClient.create(
                    "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port"));
            CacheClient client = application.getBean(CacheClient.class);
            // The first request makes WebFlux and the annotations load their classes and resources from jars.
            get(browser, "/every-call/1");
            BLOCKED.clear();

            assertThat(get(browser, "/every-call/2")).isEqualTo("done");
            redis.freeze();
            assertThat(get(browser, "/every-call/3")).isEqualTo("done");
            assertThat(get(browser, "/every-call/4")).isEqualTo("done");
            assertThat(client.status().outage()).isTrue();
            redis.thaw();
            assertThat(BLOCKED).isEmpty();

            get(browser, "/blocking");
            assertThat(BLOCKED)
                    .as("what BlockHound saw of a call that does block")
                    .isNotEmpty();
        }
    }

    private static String get(WebClient browser, String path) {
        return result(browser.get().uri(path).retrieve().bodyToMono(String.class));
    }

    @RestController
    record Endpoints(ApplicationContext application, CacheClient client) {

        /** Begins every call at once, so that each begins on the event loop. */
        @GetMapping("/every-call/{id}")
        Mono<String> everyCall(@PathVariable long id) {
            ReactiveCacheRegion<Long, Shop> region =
                    client.<Long, Shop>region("direct:", Shop.class).reactive();
            Flux<Object> direct = Flux.merge(
                    region.get(id, missing -> Mono.just(TEA)),
                    region.getAll(List.of(id, -id), missing -> Mono.just(Map.of(id, TEA))),
                    region.getIfPresent(id),
                    region.put(id, TEA),
                    region.evict(id),
                    region.clear());
            return Flux.fromArray(Kind.values())
                    .flatMap(kind -> callsOf(kind.in(application), id))
                    .mergeWith(direct)
                    .then(Mono.just("done"));
        }

        private static Flux<Object> callsOf(Methods methods, long id) {
            return Flux.merge(
                    methods.find().apply(id, row(TEA)),
                    methods.findSync().apply(id, row(TEA)),
                    methods.findSync().apply(id, row(TEA)),
                    methods.save().apply(id, row(COFFEE)),
                    methods.change().apply(id, row(null)),
                    methods.clearFirst().apply(row(TEA)));
        }

        @GetMapping("/blocking")
        String blocking() throws InterruptedException {
            Thread.sleep(1);
            return "done";
        }
    }
}
