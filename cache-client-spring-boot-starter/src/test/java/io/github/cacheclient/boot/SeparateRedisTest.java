package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.testkit.RedisServer;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

class SeparateRedisTest {
    private static final RedisServer CACHE = RedisServer.start();
    private static final String URL = "cache-client.redis.url=redis://" + CACHE.host() + ":" + CACHE.port();

    private final RedisServer sessions = RedisServer.shared();
    private final ApplicationContextRunner application = Applications.on(sessions);

    @AfterAll
    static void stop() {
        CACHE.close();
    }

    @Test
    void aUrlMovesTheCacheAndNothingElse() {
        CACHE.call("ACL", "SETUSER", "cache", "on", ">p@ss/word", "~*", "&*", "+@all");

        application
                .withPropertyValues(URL, "cache-client.redis.username=cache", "cache-client.redis.password=p@ss/word")
                .run(context -> {
                    assertOnlyTheCacheMoved(context);
                    assertThat(CACHE.call("CLIENT", "LIST")).asString().contains("user=cache");
                });
    }

    @Test
    void aBeanDoesTheSameAndDestroysItsFactory() {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(CACHE.host(), CACHE.port());

        application
                .withBean(CacheClientConnection.class, () -> CacheClientConnection.owning(factory))
                .run(this::assertOnlyTheCacheMoved);

        assertThatIllegalStateException().isThrownBy(factory::getConnection).withMessageContaining("destroyed");
    }

    @Test
    void annotatedMethodsMoveToo() {
        application
                .withPropertyValues(URL, "cache-client.spring-cache.enabled=true")
                .withBean(RegionVariablesTest.Catalogue.class)
                .run(context -> {
                    context.getBean(RegionVariablesTest.Catalogue.class).type(2);

                    assertThat(CACHE.call("EXISTS", "shop-type::2")).isEqualTo(1L);
                    assertThat(sessions.call("EXISTS", "shop-type::2")).isEqualTo(0L);
                });
    }

    @Test
    void aUrlBesideABeanIsRefused() {
        application
                .withBean(
                        CacheClientConnection.class,
                        () -> CacheClientConnection.owning(new LettuceConnectionFactory(CACHE.host(), CACHE.port())))
                .withPropertyValues(URL)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("remove one of the two"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "one:1",
                "http://:hunter2@one:1",
                "redis://:hunter2 @one:1",
                "redis://:hunter2@one:1,two:2",
                "redis://:1",
                "redis://"
            })
    void anAddressThatIsNotOneIsRefusedWithoutShowingIt(String url) {
        CacheClientProperties.Redis properties =
                new CacheClientProperties.Redis(url.isEmpty() ? null : url, null, "hunter2");

        assertThat(catchThrowable(() -> SeparateRedis.factory(properties)))
                .isInstanceOf(BadSettingException.class)
                .hasNoCause()
                .hasMessageStartingWith("cache-client.redis.url is")
                .hasMessageNotContaining("hunter2");
    }

    private void assertOnlyTheCacheMoved(AssertableApplicationContext context) {
        String id = UUID.randomUUID().toString();
        context.getBean(CacheClient.class).queryWithMutex("moved:", id, Integer.class, any -> 7);
        context.getBean(StringRedisTemplate.class).opsForValue().set("session:" + id, "kept");

        assertThat(context).getBeanNames(RedisConnectionFactory.class).containsExactly("redisConnectionFactory");
        assertThat(CACHE.call("EXISTS", "moved:" + id)).isEqualTo(1L);
        assertThat(sessions.call("EXISTS", "moved:" + id)).isEqualTo(0L);
        assertThat(sessions.call("GET", "session:" + id)).isEqualTo("kept");
    }
}
