package io.github.cacheclient.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;

/** Ordinary return types of annotated methods, in two instances of an application that has Boot's defaults. */
@Tag("soak")
class CacheableValuesTest {
    private static final AtomicInteger LOADS = new AtomicInteger();
    private static final AtomicInteger IDS = new AtomicInteger();

    private static List<Shop> twoShops() {
        return List.of(new Shop(1, "tea"), new Shop(2, "noodles"));
    }

    private static ConfigurableApplicationContext first;
    private static ConfigurableApplicationContext second;

    record Shop(long id, String name) {}

    record Result(boolean ok, Object data) {}

    interface Payment {}

    record Card(String last4) implements Payment {}

    static final class Theme {
        static final Theme INSTANCE = new Theme();

        final LongAdder views = new LongAdder();
        volatile String colour;
    }

    static class Service {
        private static <V> V loaded(V value) {
            LOADS.incrementAndGet();
            return value;
        }

        @Cacheable("shared")
        public Page<Shop> page(int id, Pageable pageable) {
            return loaded(new PageImpl<>(twoShops(), pageable, 31));
        }

        @Cacheable(cacheNames = "local", sync = true)
        public Slice<Shop> slice(int id) {
            return loaded(new SliceImpl<>(twoShops(), PageRequest.of(0, 2), true));
        }

        @Cacheable("local")
        public UserDetails user(int id) {
            return loaded(User.withUsername("lu").password("hash").roles("A").build());
        }

        @Cacheable("shared")
        public List<? extends GrantedAuthority> authorities(int id) {
            return loaded(AuthorityUtils.createAuthorityList("read", "write"));
        }

        @Cacheable(cacheNames = "shared", sync = true)
        public ResponseEntity<?> response(int id) {
            return loaded(ResponseEntity.ok().eTag("\"1\"").body(new PageImpl<>(twoShops())));
        }

        @Cacheable("local")
        public Result result(int id) {
            return loaded(new Result(true, twoShops()));
        }

        @Cacheable("shared")
        public Optional<Payment> payment(int id) {
            return loaded(Optional.of(new Card("4242")));
        }

        @Cacheable("shared")
        public CompletableFuture<Page<Shop>> later(int id) {
            return loaded(CompletableFuture.completedFuture(new PageImpl<>(twoShops())));
        }

        @Cacheable("local")
        public Theme theme(String colour) {
            Theme.INSTANCE.colour = colour;
            return loaded(Theme.INSTANCE);
        }

        @Cacheable(cacheNames = "shared", key = "#p0")
        public <T> T anything(int id, T value) {
            return loaded(value);
        }
    }

    @EnableAutoConfiguration
    @Import(Service.class)
    static class Application {}

    @BeforeAll
    static void start() {
        first = instance();
        second = instance();
    }

    private static ConfigurableApplicationContext instance() {
        RedisServer redis = RedisServer.shared();
        SpringApplicationBuilder application = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "logging.level.root=warn",
                        "cache-client.redis-timeout=25s",
                        "cache-client.spring-cache.enabled=true",
                        "cache-client.regions.local.key-prefix=cacheable:",
                        "cache-client.regions.local.local.enabled=true");
        // Boot 2 has the first name for these settings.
        Stream.of("spring.redis", "spring.data.redis")
                .forEach(
                        name -> application.properties(name + ".host=" + redis.host(), name + ".port=" + redis.port()));
        return application.run();
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
    }

    @TestFactory
    Stream<DynamicTest> theOtherInstancesHitEqualsTheMiss() {
        Pageable sorted = PageRequest.of(1, 2, Sort.by("name").descending());
        return Stream.of(
                method("Page", (service, id) -> service.page(id, sorted)),
                method("Slice", Service::slice),
                method("UserDetails", (service, id) -> {
                    // Spring Security erases the password of the user that it has authenticated.
                    User user = (User) service.user(id);
                    List<Object> seen = List.of(user.toString(), user.getPassword());
                    user.eraseCredentials();
                    return seen;
                }),
                method("authorities", Service::authorities),
                method("ResponseEntity", Service::response),
                method("a list of beans in an Object field", Service::result),
                method("a subtype in an Optional", Service::payment),
                method("a Page in a future", (service, id) -> service.later(id).join()),
                method(
                        "a type variable",
                        (service, id) -> service.anything(id, twoShops().get(0))));
    }

    @Test
    void aSingletonIsAHitWhileItIsUsedAndAMissOnceItIsRefilled() {
        Service service = first.getBean(Service.class);
        service.theme("red");
        int loads = LOADS.get();

        for (int i = 0; i < 100; i++) {
            service.theme("red").views.increment();
        }
        assertThat(LOADS).hasValue(loads);

        assertThat(service.theme("blue").colour).isEqualTo("blue");
        assertThat(service.theme("red").colour).isEqualTo("red");
    }

    private static DynamicTest method(String name, BiFunction<Service, Integer, Object> call) {
        return DynamicTest.dynamicTest(name, () -> {
            Service reader = second.getBean(Service.class);
            // This load teaches the reader the classes that are not declared.
            assertThat(call.apply(reader, IDS.incrementAndGet())).isNotNull();
            int id = IDS.incrementAndGet();
            Object miss = call.apply(first.getBean(Service.class), id);
            int loads = LOADS.get();

            assertThat(Stream.generate(() -> call.apply(reader, id)).limit(3)).containsOnly(miss);
            assertThat(LOADS).hasValue(loads);
        });
    }
}
