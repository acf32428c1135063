package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair.fromSerializer;

import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.boot.springcache.Prices.Price;
import io.github.cacheclient.testkit.RedisServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.SerializationException;

/** Instances of one application, before, between and after the two deploys that turn the bridge on. */
class RollingSwitchTest {
    private static final Price OLD = new Price("old");
    private static final Price NEW = new Price("new");
    private static final RedisServer REDIS = RedisServer.start();

    private ApplicationContextRunner original = Applications.on(REDIS).withUserConfiguration(Prices.class);

    @BeforeEach
    void empty() {
        REDIS.call("FLUSHALL");
    }

    @AfterAll
    static void stop() {
        REDIS.close();
    }

    @Test
    void theFirstDeploySharesItsEntriesWithTheOriginal() {
        original.run(before -> firstDeploy().run(after -> {
            before.getBean(Prices.class).find(1, OLD);
            after.getBean(Prices.class).findSync(2, () -> null);

            assertThat(after.getBean(Prices.class).find(1, NEW)).isEqualTo(OLD);
            assertThat(before.getBean(Prices.class).find(2, NEW)).isNull();
            assertThat(after.getBean(Prices.class).findSync(2, () -> NEW)).isNull();
        }));
    }

    /** The second deploy and its rollback are the same mix of instances. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void springAndTheBridgeMissEachOthersEntriesAndHonourEachOthersEvictions(boolean json) {
        if (json) {
            original = original.withBean(
                    RedisCacheConfiguration.class,
                    () -> RedisCacheConfiguration.defaultCacheConfig()
                            .serializeValuesWith(fromSerializer(RedisSerializer.json())));
        }
        firstDeploy()
                .run(first -> secondDeploy().run(second -> {
                    Prices spring = first.getBean(Prices.class);
                    Prices bridge = second.getBean(Prices.class);

                    for (List<Prices> pair : List.of(List.of(spring, bridge), List.of(bridge, spring))) {
                        REDIS.call("FLUSHALL");
                        assertShareKeys(pair.get(0), pair.get(1));
                    }

                    Cache springs = first.getBean(CacheManager.class).getCache("price");
                    second.getBean(CacheManager.class).getCache("price").put(7L, 7L);
                    assertThat(springs.get(7L)).isNull();
                    assertThat(springs.putIfAbsent(7L, NEW)).isNull();
                    assertThat(bridge.findSync(8, () -> spring.findSync(8, () -> NEW)))
                            .isEqualTo(NEW);
                }));
    }

    private static void assertShareKeys(Prices one, Prices other) {
        one.find(1, OLD);
        one.find(2, OLD);
        one.find(3, null);
        one.stock(1, 7);
        assertThat(other.stock(1, 8)).isEqualTo(8);
        one.facts(1, new HashMap<>(Map.of("size", 1)));
        assertThat(other.find(1, NEW)).isEqualTo(NEW);
        assertThat(other.findSync(2, () -> NEW)).isEqualTo(NEW);
        assertThat(other.find(3, NEW)).isEqualTo(NEW);
        assertThat(other.facts(1, new HashMap<>(Map.of("size", 2)))).isEqualTo(Map.of("size", 2));

        one.inShop("a", 1, OLD);
        assertThat(one.inShop("a", 1, NEW)).isEqualTo(OLD);
        other.changeInShop("a", 1);
        assertThat(one.inShop("a", 1, NEW)).isEqualTo(NEW);
        other.changeAll();
        assertThat(one.inShop("a", 1, OLD)).isEqualTo(OLD);
    }

    @Test
    void theOriginalCannotRunBesideTheBridge() {
        original.run(before -> secondDeploy().run(after -> {
            after.getBean(Prices.class).find(1, OLD);

            assertThatExceptionOfType(SerializationException.class)
                    .isThrownBy(() -> before.getBean(Prices.class).find(1, NEW));
        }));
    }

    private ApplicationContextRunner firstDeploy() {
        return original.withPropertyValues("cache-client.spring-cache.coexist=true");
    }

    private ApplicationContextRunner secondDeploy() {
        return firstDeploy().withPropertyValues("cache-client.spring-cache.enabled=true");
    }
}
