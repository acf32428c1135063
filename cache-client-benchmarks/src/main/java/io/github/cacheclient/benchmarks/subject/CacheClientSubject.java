package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.Assert;

/** CacheClient as the starter configures it. The only settings are those that turn an opt-in feature on. */
final class CacheClientSubject implements Subject {

    private final Library library;
    private final Deployment deployment;
    private final Table table;
    private final ConfigurableApplicationContext context;
    private final CacheClient client;

    /** A {@link KeyScope} applies to a whole client, so it gets an application of its own. */
    private @Nullable ConfigurableApplicationContext scoped;

    CacheClientSubject(Library library, Deployment deployment, Table table) {
        this.library = library;
        this.deployment = deployment;
        this.table = table;
        this.context = application().run();
        this.client = context.getBean(CacheClient.class);
        boolean hasMeters = context.getBeanProvider(MeterRegistry.class).stream()
                .anyMatch(registry -> registry.find("cache.gets").meter() != null);
        Assert.state(hasMeters == isMetered(), "The cache's meters should exist only in the metered application");
    }

    private boolean isMetered() {
        return library == Library.CACHE_CLIENT_METERED;
    }

    private SpringApplicationBuilder application() {
        return BootApplication.builder(deployment, isMetered() ? List.of() : List.of(BootApplication.METRICS))
                .sources(AnnotatedShops.class)
                .initializers((GenericApplicationContext beans) -> beans.registerBean(Table.class, () -> table))
                .properties(
                        "cache-client.spring-cache.enabled=true",
                        "cache-client.regions.shops.key-prefix=" + library.prefix(Api.CACHEABLE, Shape.BEAN),
                        "cache-client.regions.hot.key-prefix=" + library.prefix(Api.LOCAL, Shape.BEAN),
                        "cache-client.regions.hot.local.enabled=true",
                        "cache-client.regions.rows.key-prefix=" + library.servicePrefix(Api.LOCAL_REGION) + "shop:",
                        "cache-client.regions.pages.key-prefix=" + library.servicePrefix(Api.LOCAL_REGION) + "page:",
                        "cache-client.regions.rows.local.enabled=true",
                        "cache-client.regions.pages.local.enabled=true",
                        "cache-client.regions.tagged.key-prefix=" + library.prefix(Api.TAGGED, Shape.BEAN),
                        "cache-client.regions.tagged.tags=" + RegionCache.TAG,
                        "cache-client.regions.lists.key-prefix=" + library.prefix(Api.TAGGED, Shape.BYTES_50),
                        "cache-client.regions.lists.tags=" + RegionCache.TAG,
                        "cache-client.regions.known.key-prefix=" + library.prefix(Api.FILTERED, Shape.BEAN),
                        "cache-client.regions.known.bloom.expected-ids=1000000");
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        if (api.isAnnotated()) {
            return AnnotatedShops.open(context, api);
        }
        return new RegionCache(
                api == Api.SCOPED ? scopedClient() : client, api, prefix, shape, table, Cache.Variant.PLAIN);
    }

    private CacheClient scopedClient() {
        if (scoped == null) {
            KeyScope tenant = () -> "acme";
            scoped = application()
                    .initializers((GenericApplicationContext beans) -> beans.registerBean(KeyScope.class, () -> tenant))
                    .run();
        }
        return scoped.getBean(CacheClient.class);
    }

    @Override
    public ShopCaches openShops(Api api, ShopRepository repository) {
        return new CacheClientShops(client, library.servicePrefix(api), api == Api.TAGGED, repository);
    }

    @Override
    public void close() {
        context.close();
        if (scoped != null) {
            scoped.close();
        }
    }
}
