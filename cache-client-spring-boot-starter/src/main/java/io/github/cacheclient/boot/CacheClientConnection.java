package io.github.cacheclient.boot;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * The Redis that the cache uses. Declare a bean of this type to give the cache a Redis of its own. It is neither a
 * connection factory nor a template, so Spring Boot still makes its own, for sessions and everything else.
 */
public final class CacheClientConnection implements InitializingBean, DisposableBean {
    private final StringRedisTemplate template;
    private final @Nullable RedisConnectionFactory owned;

    private CacheClientConnection(StringRedisTemplate template, @Nullable RedisConnectionFactory owned) {
        this.template = template;
        this.owned = owned;
    }

    /** Uses a new factory that is not a bean. It is started and destroyed with this bean. */
    public static CacheClientConnection owning(RedisConnectionFactory factory) {
        return new CacheClientConnection(new StringRedisTemplate(factory), factory);
    }

    /** Uses a template that the application already has, and leaves it and its factory as they are. */
    public static CacheClientConnection sharing(StringRedisTemplate template) {
        return new CacheClientConnection(template, null);
    }

    /** Returns a template on the cache's Redis. */
    public StringRedisTemplate template() {
        return template;
    }

    @Override
    public void afterPropertiesSet() throws Exception {
        if (owned instanceof InitializingBean factory) {
            factory.afterPropertiesSet();
        }
    }

    @Override
    public void destroy() throws Exception {
        if (owned instanceof DisposableBean factory) {
            factory.destroy();
        }
    }
}
