package io.github.cacheclient.boot;

import io.lettuce.core.RedisURI;
import java.net.URI;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/** Makes the connection factory that {@code cache-client.redis} describes. No message shows the URL or the password. */
final class SeparateRedis {
    private static final String URL = CacheClientProperties.PREFIX + ".redis.url";

    private SeparateRedis() {}

    static RedisConnectionFactory factory(CacheClientProperties.Redis properties) {
        if (properties.url() == null) {
            throw new BadSettingException(URL + " is not set: set it, or remove the user name and password beside it");
        }
        if (!ClassUtils.isPresent("io.lettuce.core.RedisURI", SeparateRedis.class.getClassLoader())) {
            throw new BadSettingException(URL + " needs Lettuce: with another driver, remove it and declare the bean"
                    + " CacheClientConnection.owning(factory)");
        }
        return Lettuce.factory(Notation.bare(properties.url()), properties);
    }

    /** This class is loaded only where there is Lettuce. */
    private static final class Lettuce {
        static RedisConnectionFactory factory(String url, CacheClientProperties.Redis properties) {
            RedisURI uri = parse(url);
            RedisConfiguration server = LettuceConnectionFactory.createRedisConfiguration(uri);
            RedisConfiguration.WithAuthentication login = (RedisConfiguration.WithAuthentication) server;
            if (properties.username() != null) {
                login.setUsername(Notation.bare(properties.username()));
            }
            if (properties.password() != null) {
                login.setPassword(properties.password());
            }
            return new LettuceConnectionFactory(
                    server, LettuceClientConfiguration.builder().apply(uri).build());
        }

        private static RedisURI parse(String url) {
            try {
                RedisURI uri = RedisURI.create(URI.create(url));
                // Lettuce takes all of an authority that it cannot split, such as "a:1,b:2", for the name of one host.
                if (uri.getHost() == null || uri.getHost().matches("[\\w.-]+|\\[.*]")) {
                    return uri;
                }
            } catch (IllegalArgumentException | IllegalStateException quotesTheUrl) {
                throw unreadable();
            }
            throw unreadable();
        }

        private static BadSettingException unreadable() {
            return new BadSettingException(
                    URL,
                    "******",
                    "use one such as redis://host:6379/0, rediss://host:6379 or"
                            + " redis-sentinel://one:26379,two:26379/0#master, and give a password as redis.password");
        }
    }
}
