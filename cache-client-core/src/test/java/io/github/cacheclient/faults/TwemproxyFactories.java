package io.github.cacheclient.faults;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.ProtocolVersion;
import java.lang.reflect.Proxy;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;

/**
 * Connection factories with the settings that the manual gives for twemproxy, which hangs up on HELLO and CLIENT. What
 * only the newest drivers have is written as an expression, so that this compiles against the oldest.
 */
final class TwemproxyFactories {
    private static final boolean NEWEST = ClassUtils.isPresent("io.lettuce.core.MaintNotificationsConfig", null);

    private TwemproxyFactories() {}

    static RedisConnectionFactory of(Driver driver, int port) {
        if (driver == Driver.JEDIS) {
            return NEWEST ? newestJedis(port) : driver.factory(FaultTest.at(port));
        }
        ClientOptions.Builder options = ClientOptions.builder().protocolVersion(ProtocolVersion.RESP2);
        return NEWEST
                ? newestLettuce(port, options)
                : Driver.lettuce(FaultTest.at(port), Driver.lettuceSettings().clientOptions(options.build()));
    }

    private static RedisConnectionFactory newestLettuce(int port, ClientOptions.Builder options) {
        run(options, "maintNotificationsConfig(T(io.lettuce.core.MaintNotificationsConfig).disabled())");
        LettuceClientConfiguration settings = Driver.lettuceSettings().build();
        LettuceConnectionFactory factory = new LettuceConnectionFactory(FaultTest.at(port), settings) {
            @Override
            protected AbstractRedisClient createClient() {
                RedisURI uri = RedisURI.create(getHostName(), getPort());
                run(uri, "{setLibraryName(''), setLibraryVersion('')}");
                RedisClient client =
                        RedisClient.create(settings.getClientResources().orElseThrow(), uri);
                client.setOptions(options.build());
                return client;
            }
        };
        factory.afterPropertiesSet();
        return factory;
    }

    private static RedisConnectionFactory newestJedis(int port) {
        Class<?> customizer = ClassUtils.resolveClassName(
                "org.springframework.data.redis.connection.jedis.JedisClientConfigBuilderCustomizer", null);
        Object quiet = Proxy.newProxyInstance(
                customizer.getClassLoader(),
                new Class<?>[] {customizer},
                (proxy, method, arguments) -> run(
                        arguments[0],
                        "serverDefaultProtocol()"
                                + ".clientSetInfoConfig(T(redis.clients.jedis.ClientSetInfoConfig).DISABLED)"));
        var settings = JedisClientConfiguration.builder().usePooling().and();
        run(new Object[] {settings, quiet}, "#root[0].customize(#root[1])");
        JedisConnectionFactory factory = new JedisConnectionFactory(FaultTest.at(port), settings.build());
        factory.afterPropertiesSet();
        return factory;
    }

    private static Object run(Object target, String expression) {
        return new SpelExpressionParser().parseExpression(expression).getValue(target);
    }
}
