package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.Assert;

/** CacheClient as the starter configures it. The only settings are those that turn an opt-in feature on. */
final class CacheClientSubject implements Subject {

    /** A local tier and a {@link KeyScope} each affect a whole client, so each gets an application of its own. */
    private enum Application {
        PLAIN,
        LOCAL,
        SCOPED
    }

    private final Library library;
    private final Deployment deployment;
    private final Table table;
    private final Map<Application, ConfigurableApplicationContext> running = new EnumMap<>(Application.class);

    CacheClientSubject(Library library, Deployment deployment, Table table) {
        this.library = library;
        this.deployment = deployment;
        this.table = table;
    }

    private ConfigurableApplicationContext context(Api api) {
        return running.computeIfAbsent(
                api.isLocal() ? Application.LOCAL : api == Api.SCOPED ? Application.SCOPED : Application.PLAIN,
                this::start);
    }

    private ConfigurableApplicationContext start(Application application) {
        boolean metered = library == Library.CACHE_CLIENT_METERED;
        SpringApplicationBuilder builder = BootApplication.builder(
                        deployment, metered ? List.of() : List.of(BootApplication.METRICS))
                .sources(AnnotatedShops.class)
                .initializers((GenericApplicationContext beans) -> beans.registerBean(Table.class, () -> table))
                .properties("cache-client.spring-cache.enabled=true")
                .properties("cache-client.regions.shops.key-prefix=" + library.prefix(Api.CACHEABLE, Shape.BEAN))
                .properties(region("tagged", library.prefix(Api.TAGGED, Shape.BEAN), "tags=" + RegionCache.TAG))
                .properties(region("lists", library.prefix(Api.TAGGED, Shape.BYTES_50), "tags=" + RegionCache.TAG))
                .properties(region("known", library.prefix(Api.FILTERED, Shape.BEAN), "bloom.expected-ids=1000000"));
        if (application == Application.LOCAL) {
            String service = library.servicePrefix(Api.LOCAL_REGION);
            builder.properties(region("hot", library.prefix(Api.LOCAL, Shape.BEAN), "local.enabled=true"))
                    .properties(region("rows", service + "shop:", "local.enabled=true"))
                    .properties(region("pages", service + "page:", "local.enabled=true"));
        } else if (application == Application.SCOPED) {
            KeyScope tenant = () -> "acme";
            builder.initializers((GenericApplicationContext beans) -> beans.registerBean(KeyScope.class, () -> tenant));
        }
        ConfigurableApplicationContext context = builder.run();
        boolean hasMeters = context.getBeanProvider(MeterRegistry.class).stream()
                .anyMatch(registry -> registry.find("cache.gets").meter() != null);
        Assert.state(hasMeters == metered, "The cache's meters should exist only in the metered application");
        return context;
    }

    private static String[] region(String name, String prefix, String setting) {
        String root = "cache-client.regions." + name + ".";
        return new String[] {root + "key-prefix=" + prefix, root + setting};
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        if (api.isAnnotated()) {
            return AnnotatedShops.open(context(api), api);
        }
        return new RegionCache(context(api).getBean(CacheClient.class), api, prefix, shape, table, Cache.Variant.PLAIN);
    }

    @Override
    public ShopCaches openShops(Api api, ShopRepository repository) {
        return new CacheClientShops(
                context(api).getBean(CacheClient.class), library.servicePrefix(api), api == Api.TAGGED, repository);
    }

    @Override
    public void close() {
        running.values().forEach(ConfigurableApplicationContext::close);
    }
}
