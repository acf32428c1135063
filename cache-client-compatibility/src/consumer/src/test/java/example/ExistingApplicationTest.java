package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import existing.ExistingApplication;
import io.github.cacheclient.testkit.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;

/** An application that never calls the client behaves the same with the starter's jars as without them. */
class ExistingApplicationTest {
    private static final Path BEFORE = Path.of("target/without-the-starter.txt");

    @Test
    @Tag("without-the-starter")
    void recordsItsBehaviourWithoutTheStarter() throws Exception {
        try (Running application = start()) {
            assertThat(application.context().containsBean("cacheClient")).isFalse();
            Files.write(BEFORE, behaviourOf(application));
        }
    }

    @Test
    @Tag("established")
    void keepsItsCacheManagerRedisSettingsMappersJsonAndExecutors() throws Exception {
        try (Running application = start()) {
            assertThat(application.context().containsBean("cacheClient")).isTrue();
            assertThat(behaviourOf(application)).isEqualTo(Files.readAllLines(BEFORE));
            assertThat(application.bean(CacheManager.class).getClass().getSimpleName())
                    .isEqualTo("RedisCacheManager");
        }
    }

    @Test
    @Tag("bare")
    void isNotMovedToRedisBecauseTheStarterBroughtIt() {
        assertThatThrownBy(ExistingApplicationTest::start).hasMessageContaining("spring.cache.type is not set");

        try (Running application = start("spring.cache.type=simple")) {
            assertThat(application.bean(CacheManager.class).getClass().getSimpleName())
                    .isEqualTo("ConcurrentMapCacheManager");
        }
    }

    private static Running start(String... more) {
        List<String> properties = new ArrayList<>(List.of(more));
        properties.addAll(List.of(
                "cache-client.spring-cache.enabled=false",
                "cache-client.regions.narrow.key-prefix=narrow:",
                "spring.jackson.property-naming-strategy=SNAKE_CASE"));
        return Running.start(ExistingApplication.class, RedisServer.shared(), properties.toArray(String[]::new));
    }

    private static List<String> behaviourOf(Running application) throws Exception {
        List<String> behaviour = application.bean(ExistingApplication.class).describe(application.context());
        behaviour.add(application.get("/opening"));
        assertThat(behaviour).last().asString().startsWith("200").contains("first_day");
        return behaviour;
    }
}
