package io.github.cacheclient.history;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.testkit.RedisServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.util.ClassUtils;
import org.springframework.util.MethodInvoker;
import org.springframework.util.ReflectionUtils;

/**
 * An instance that runs the previous release, which the profile {@code previous-release} has built. Its classes are in
 * a class loader that cannot see this build's. It shares Spring, Lettuce and Jackson with the test.
 */
final class PreviousRelease implements AutoCloseable {
    private static final ClassLoader LOADER = loader(Path.of(System.getProperty("previous.core")));

    private final LettuceConnectionFactory connections;
    private final String prefix;
    private final Object client;

    /** Takes the strategy, the TTL and the presence of a local tier from the region's settings. */
    PreviousRelease(RedisServer redis, String prefix, RegionSettings region, boolean interop) throws Exception {
        this.prefix = prefix;
        connections = new LettuceConnectionFactory(redis.host(), redis.port());
        connections.afterPropertiesSet();

        Object settings = previous(RegionSettings.class).getMethod("defaults").invoke(null);
        Object strategy =
                previous(Strategy.class).getField(region.strategy().name()).get(null);
        settings = call(call(settings, "withStrategy", strategy), "withTtl", region.ttl());
        settings = region.localMaxBytes() > 0 ? call(settings, "withLocalTier") : settings;
        Object builder = previous(CacheClient.class)
                .getMethod("builder", StringRedisTemplate.class)
                .invoke(null, new StringRedisTemplate(connections));
        call(builder, "redisTimeout", Duration.ofSeconds(30));
        call(builder, "interop", interop);
        call(builder, "region", "shop", prefix, settings);
        client = call(builder, "build");
    }

    /** Returns its region, behind this build's interface. What only this build has cannot be called. */
    @SuppressWarnings("unchecked")
    <V> CacheRegion<Integer, V> region(Class<V> type) throws Exception {
        Object region = previous(CacheClient.class)
                .getMethod("region", String.class, Class.class)
                .invoke(client, prefix, type);
        Class<?> api = previous(CacheRegion.class);
        return (CacheRegion<Integer, V>) Proxy.newProxyInstance(
                CacheRegion.class.getClassLoader(), new Class<?>[] {CacheRegion.class}, (proxy, method, arguments) -> {
                    Object result = ReflectionUtils.invokeMethod(
                            ClassUtils.getMethod(api, method.getName(), method.getParameterTypes()), region, arguments);
                    return method.getReturnType() == CacheRegion.WarmUpResult.class ? null : result;
                });
    }

    @Override
    public void close() throws Exception {
        ((AutoCloseable) client).close();
        connections.destroy();
    }

    private static Class<?> previous(Class<?> current) throws ClassNotFoundException {
        return LOADER.loadClass(current.getName());
    }

    private static Object call(Object target, String method, Object... arguments) throws Exception {
        MethodInvoker invoker = new MethodInvoker();
        invoker.setTargetObject(target);
        invoker.setTargetMethod(method);
        invoker.setArguments(arguments);
        invoker.prepare();
        return invoker.invoke();
    }

    private static ClassLoader loader(Path core) {
        ClassLoader librariesOnly = new ClassLoader(PreviousRelease.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith(CacheClient.class.getPackageName())) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }

            /** The release reads its own scripts. */
            @Override
            public URL getResource(String name) {
                return name.startsWith("io/github/cacheclient") ? null : super.getResource(name);
            }
        };
        try {
            List<URL> path = new ArrayList<>(
                    List.of(core.resolve("target/classes").toUri().toURL()));
            for (String jar :
                    Files.readString(core.resolve("target/classpath.txt")).split(File.pathSeparator, -1)) {
                path.add(Path.of(jar).toUri().toURL());
            }
            return new URLClassLoader(path.toArray(URL[]::new), librariesOnly);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
