package io.github.cacheclient.internal.redis.driver;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.target.AbstractLazyCreationTargetSource;
import org.springframework.aop.target.HotSwappableTargetSource;
import org.springframework.aop.target.LazyInitTargetSource;
import org.springframework.aop.target.SimpleBeanTargetSource;
import org.springframework.aop.target.dynamic.AbstractRefreshableTargetSource;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ReflectionUtils;

/**
 * A connection factory that is known to give every thread the same Redis. The client shares connections, loads and
 * local copies among all its callers, so a factory that chose by tenant would serve one tenant's rows to another.
 *
 * @param target the factory itself, behind any proxies
 * @param ownClient whether it is a subclass that builds the driver's client in its own way
 */
record KnownFactory(RedisConnectionFactory target, boolean ownClient) {
    private static final String LETTUCE = "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory";

    /** These are names, since an application has only its own driver's classes. */
    private static final Set<String> KNOWN_CLASSES = Set.of(
            LETTUCE,
            "org.springframework.data.redis.connection.jedis.JedisConnectionFactory",
            "org.redisson.spring.data.connection.RedissonConnectionFactory");

    /** Besides setters, the methods that have no say in where a connection leads. */
    private static final Set<String> HARMLESS_OVERRIDES = Set.of(
            "afterPropertiesSet",
            "destroy",
            "start",
            "stop",
            "isRunning",
            "getPhase",
            "isAutoStartup",
            "isEarlyStartup",
            "initConnection",
            "resetConnection",
            "validateConnection",
            "getValidateConnection",
            "getShareNativeConnection",
            "getEagerInitialization",
            "getConvertPipelineAndTxResults",
            "getTimeout",
            "translateExceptionIfPossible",
            "equals",
            "hashCode",
            "toString");

    /** Returns what {@code factory} stands for now, or refuses a proxy that may stand for several at once. */
    static RedisConnectionFactory targetOf(RedisConnectionFactory factory) {
        if (!(factory instanceof Advised proxy)) {
            return factory;
        }
        TargetSource source = proxy.getTargetSource();
        if (!hasOneTarget(source)) {
            throw refusal(factory, "it is a proxy whose target may vary by thread or request (" + source + ")");
        }
        Object target;
        try {
            target = source.getTarget();
        } catch (Exception e) {
            throw new IllegalStateException("The Redis connection factory behind a proxy cannot be had", e);
        }
        if (target instanceof RedisConnectionFactory inner) {
            return targetOf(inner);
        }
        throw refusal(factory, "it is a proxy with no connection factory behind it");
    }

    private static boolean hasOneTarget(TargetSource source) {
        if (source instanceof SimpleBeanTargetSource scoped
                && source.getClass() == SimpleBeanTargetSource.class
                && scoped.getBeanFactory() instanceof ConfigurableBeanFactory beans) {
            String name = scoped.getTargetBeanName();
            return beans.isSingleton(name)
                    || "refresh".equals(beans.getMergedBeanDefinition(name).getScope());
        }
        return source.isStatic()
                || source.getClass() == HotSwappableTargetSource.class
                || source instanceof LazyInitTargetSource
                || source instanceof AbstractLazyCreationTargetSource
                || source instanceof AbstractRefreshableTargetSource
                // This is the source behind a parameter or field marked @Lazy.
                || source.getClass()
                        .getName()
                        .startsWith(
                                "org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver");
    }

    /** Examines a factory that is no proxy, and refuses it unless it is a known class or a harmless subclass of one. */
    static KnownFactory of(RedisConnectionFactory target) {
        List<Class<?>> subclasses = new ArrayList<>();
        Class<?> base = target.getClass();
        for (; base != Object.class && !KNOWN_CLASSES.contains(base.getName()); base = base.getSuperclass()) {
            if (!isMadeByMockito(base)) {
                subclasses.add(base);
            }
        }
        if (base == Object.class && !subclasses.isEmpty()) {
            throw refusal(target, "it is not Lettuce's, Jedis's or Redisson's");
        }
        boolean ownClient = false;
        for (Class<?> subclass : subclasses) {
            for (Method method : subclass.getDeclaredMethods()) {
                String name = method.getName();
                if (!overrides(method, base) || name.startsWith("set") || HARMLESS_OVERRIDES.contains(name)) {
                    continue;
                }
                // The methods that create a client or a pool run once, when the factory starts.
                if (!name.startsWith("create")) {
                    throw refusal(target, "it overrides " + name + "()");
                }
                ownClient = true;
            }
        }
        return new KnownFactory(target, ownClient);
    }

    private static boolean isMadeByMockito(Class<?> type) {
        return Arrays.stream(type.getInterfaces())
                .anyMatch(marker -> marker.getName().startsWith("org.mockito."));
    }

    private static boolean overrides(Method method, Class<?> base) {
        @Nullable Method inherited = ReflectionUtils.findMethod(base, method.getName(), method.getParameterTypes());
        return inherited != null && (inherited.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    static boolean isLettuce(RedisConnectionFactory factory) {
        Class<?> type = factory.getClass();
        while (type != null && !type.getName().equals(LETTUCE)) {
            type = type.getSuperclass();
        }
        return type != null;
    }

    private static IllegalArgumentException refusal(RedisConnectionFactory factory, String why) {
        return new IllegalArgumentException("The connection factory "
                + factory.getClass().getName()
                + " may lead to more than one Redis: " + why + ". The cache would then serve one caller's rows to"
                + " another. Give the cache a template on a plain connection factory. Or, if this one gives every"
                + " thread the same Redis and database, set cache-client.use-template=true (useTemplate(true) on the"
                + " builder)");
    }
}
