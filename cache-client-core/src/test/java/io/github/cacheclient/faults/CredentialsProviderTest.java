package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.SentinelGroup;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Credentials providers came with Boot 3, so these tests reach them by name, and run under {@code -Pnewest}. */
@EnabledIf("providersExist")
class CredentialsProviderTest extends FaultTest {
    private static final String FACTORY =
            "org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory";

    private final List<String> created = new CopyOnWriteArrayList<>();

    static boolean providersExist() {
        return ClassUtils.isPresent(FACTORY, null);
    }

    @Test
    void givesSentinelsAndDataNodesTheirOwnCredentials() {
        var group = own(SentinelGroup.start("--requirepass", "data-secret", "--masterauth", "data-secret"));
        RedisConfiguration servers = Deployment.of(group).configuration();
        group.sentinel().call("ACL", "SETUSER", "default", ">sentinel-secret");

        app(servers, () -> "data-secret", () -> "sentinel-secret").cache(1, "row");
    }

    @Test
    void makesOneProviderAndAsksItAtEveryAttempt() {
        RedisServer redis = own(RedisServer.start("--requirepass", "fresh"));
        AtomicReference<String> token = new AtomicReference<>("expired");
        AtomicInteger asked = new AtomicInteger();
        App app = app(
                at(redis.port()),
                () -> {
                    asked.incrementAndGet();
                    return token.get();
                },
                null);
        eventually().until(() -> asked.get() >= 4);

        token.set("fresh");

        app.cache(1, "row");
        assertThat(created).as("the application's own provider, and ours").hasSize(2);
    }

    @Test
    void waitsForATokenThatTakesLongerThanAHandshakeMay() {
        RedisServer redis = own(RedisServer.start("--requirepass", "token"));
        Supplier<String> slow = () -> {
            pass(1_500);
            return "token";
        };

        app(at(redis.port()), slow, null).cache(1, "row");
    }

    private App app(RedisConfiguration servers, Supplier<String> ofDataNodes, Supplier<String> ofSentinels) {
        Class<?> type = type(FACTORY);
        Object factory = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            created.add(method.getName());
            return provider(method.getName().contains("Sentinel") ? ofSentinels : ofDataNodes);
        });
        LettuceClientConfigurationBuilder settings = Driver.lettuceSettings();
        ReflectionUtils.invokeMethod(
                ClassUtils.getMethod(settings.getClass(), "redisCredentialsProviderFactory", type), settings, factory);
        return app(Driver.lettuce(servers, settings), IMPATIENT);
    }

    private static Object provider(Supplier<String> password) {
        var just = ClassUtils.getMethod(type("io.lettuce.core.RedisCredentials"), "just", String.class, char[].class);
        Supplier<Object> credentials = () -> ReflectionUtils.invokeMethod(
                just, null, "default", password.get().toCharArray());
        var from = ClassUtils.getMethod(type("io.lettuce.core.RedisCredentialsProvider"), "from", Supplier.class);
        return ReflectionUtils.invokeMethod(from, null, credentials);
    }

    private static Class<?> type(String name) {
        return ClassUtils.resolveClassName(name, null);
    }
}
