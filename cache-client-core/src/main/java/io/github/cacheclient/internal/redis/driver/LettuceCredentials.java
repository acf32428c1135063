package io.github.cacheclient.internal.redis.driver;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Mono;

/**
 * The application's credentials provider for one kind of server, if it has one. The provider is made once, since it may
 * start threads. Providers came with Spring Data Redis 3.0, so they are reached by name.
 */
final class LettuceCredentials {
    private static final String GETTER = "getRedisCredentialsProviderFactory";
    private static final String CREATE = "createCredentialsProvider";

    private final @Nullable Object factory;
    private final String creator;
    private final RedisConfiguration servers;
    private @Nullable Object provider;

    private LettuceCredentials(LettuceClientConfiguration settings, String creator, RedisConfiguration servers) {
        Method getter = ClassUtils.getMethodIfAvailable(LettuceClientConfiguration.class, GETTER);
        this.factory = getter == null ? null : ((Optional<?>) call(getter, settings)).orElse(null);
        this.creator = creator;
        this.servers = servers;
    }

    static LettuceCredentials ofDataNodes(LettuceClientConfiguration settings, RedisConfiguration servers) {
        return new LettuceCredentials(settings, CREATE, servers);
    }

    static LettuceCredentials ofSentinels(LettuceClientConfiguration settings, RedisSentinelConfiguration group) {
        return new LettuceCredentials(settings, "createSentinelCredentialsProvider", group);
    }

    /**
     * Blocks for the current credentials, and returns {@code settings} with those at hand. Lettuce would ask for them
     * on its I/O thread, in the time that the handshake is allowed. A provider that streams new ones still does so.
     */
    LettuceClientConfiguration fetchInto(LettuceClientConfiguration settings) {
        if (factory == null) {
            return settings;
        }
        Class<?> factoryType =
                type("org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory");
        Class<?> providerType = type("io.lettuce.core.RedisCredentialsProvider");
        Object source = provider(factoryType, factory);
        Mono<?> pending = (Mono<?>) call(ClassUtils.getMethod(providerType, "resolveCredentials"), source);
        Object fetched =
                Overrides.of(providerType, source, Map.of("resolveCredentials", Mono.justOrEmpty(pending.block())));
        Object giving = Overrides.of(factoryType, factory, Map.of(CREATE, fetched));
        return Overrides.of(LettuceClientConfiguration.class, settings, Map.of(GETTER, Optional.of(giving)));
    }

    private synchronized Object provider(Class<?> factoryType, Object factory) {
        if (provider == null) {
            provider = call(ClassUtils.getMethod(factoryType, creator, (Class<?>[]) null), factory, servers);
        }
        return provider;
    }

    private static Class<?> type(String name) {
        return ClassUtils.resolveClassName(name, LettuceClientConfiguration.class.getClassLoader());
    }

    private static Object call(Method method, Object target, Object... arguments) {
        return Objects.requireNonNull(
                ReflectionUtils.invokeMethod(method, target, arguments), () -> method.getName() + " returned null");
    }
}
