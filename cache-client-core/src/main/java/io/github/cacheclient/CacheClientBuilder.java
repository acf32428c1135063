package io.github.cacheclient;

import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.client.ClientConfig;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.internal.codec.json.JacksonCodec;
import io.github.cacheclient.internal.region.Regions;
import io.github.cacheclient.internal.tx.Transactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Builds a {@link CacheClient}. Without Spring Boot, get one from {@link CacheClient#builder}. With it, inject the
 * starter's, which has the properties applied. It is not thread-safe.
 *
 * <p>A null or bad setting fails with {@link IllegalArgumentException}, whose message starts with the setting's
 * property name. Settings that conflict fail in {@link #build}.
 */
public final class CacheClientBuilder {
    /** Null for a disabled client. */
    private final @Nullable StringRedisTemplate template;

    private final List<Regions.Named> regions = new ArrayList<>();
    private RegionSettings defaults = RegionSettings.defaults();
    private Duration lease = Duration.ofSeconds(3);
    private Duration redisTimeout = Duration.ofMillis(500);
    private Duration outageTtl = Duration.ofSeconds(1);
    private boolean interop;
    private boolean useTemplate;
    private String namespace = "";
    private @Nullable KeyScope keyScope;
    private @Nullable CacheCodec codec;
    private @Nullable RebuildExecutor rebuildExecutor;
    private LockHelper lockHelper = LockHelper.setNx();
    private TtlJitter ttlJitter = TtlJitter.uniform();
    private TaskDecorator taskDecorator = task -> task;
    private LoadObserver loadObserver = (region, load) -> load.get();

    CacheClientBuilder() {
        this.template = null;
    }

    CacheClientBuilder(StringRedisTemplate template) {
        this.template = Settings.present("template", template);
    }

    /**
     * Lets every client see when {@code manager}'s transactions begin. Without this, a value that is loaded inside one
     * of them is never cached. Call it before the manager is used. The starter does so for every manager bean.
     *
     * @return false if the manager cannot report that, as before Spring 6.1
     */
    public static boolean watchTransactions(PlatformTransactionManager manager) {
        return Transactions.watch(Settings.present("manager", manager));
    }

    /**
     * Sets the settings of the prefixes that belong to no region. They cannot have a Bloom filter. If they have a local
     * tier, all those prefixes share it, and so does each region whose settings are derived from these and leave the
     * tier as it is.
     */
    public CacheClientBuilder defaults(RegionSettings settings) {
        Settings.require(
                Settings.present("defaults", settings).bloom() == null,
                "defaults",
                "given a filter",
                "set that on a region");
        this.defaults = settings;
        return this;
    }

    /**
     * Declares a region, which gives {@code keyPrefix} its own settings, limit on concurrent loads, and counts. It
     * inherits nothing from {@link #defaults}.
     */
    public CacheClientBuilder region(String name, String keyPrefix, RegionSettings settings) {
        Settings.require(
                !Settings.present("name", name).isBlank() && !name.equals(RegionReport.UNNAMED),
                "regions",
                "given the name '" + name + "'",
                "choose another, since this one stands for the prefixes that no region names");
        String property = "regions." + name + ".key-prefix";
        Settings.require(
                !Settings.present(property, keyPrefix).isBlank(), property, "empty", "use one such as 'cache:shop:'");
        for (Regions.Named other : regions) {
            Settings.require(!other.name().equals(name), "regions." + name, "given twice", "keep one");
            Settings.require(
                    !other.keyPrefix().equals(keyPrefix),
                    property,
                    "'" + keyPrefix + "', as in region " + other.name(),
                    "give each region a prefix of its own");
        }
        regions.add(new Regions.Named(name, keyPrefix, Settings.present("settings", settings)));
        return this;
    }

    /**
     * Sets how long a key stays locked after its instance dies in a load or a commit. A live instance renews the lock,
     * so this need not cover a slow loader. The default is 3 seconds, and the minimum is 100 ms.
     */
    public CacheClientBuilder lease(Duration value) {
        this.lease = Settings.atLeast("lease", value, 100);
        return this;
    }

    /**
     * Sets how long Redis may stay silent before a call goes on without it. The default is 500 ms, and the minimum is
     * 10 ms.
     */
    public CacheClientBuilder redisTimeout(Duration value) {
        this.redisTimeout = Settings.atLeast("redis-timeout", value, 10);
        return this;
    }

    /**
     * Sets how long this instance reuses a value that it loaded while Redis was down. The default is 1 second, and it
     * may be zero.
     */
    public CacheClientBuilder outageTtl(Duration value) {
        this.outageTtl = Settings.atLeast("outage-ttl", value, 0);
        return this;
    }

    /**
     * Stores only what a hand-written cache class can read, so that the two can share keys during a migration. Hutool
     * then writes the values, and locks go in separate keys. It is off by default.
     */
    public CacheClientBuilder interop(boolean value) {
        this.interop = value;
        return this;
    }

    /**
     * Sends every command through the template's connection factory, from the client's threads, instead of on
     * connections of the client's own. By setting it, you vouch that the factory gives every thread the same Redis and
     * database. It is off by default.
     */
    public CacheClientBuilder useTemplate(boolean value) {
        this.useTemplate = value;
        return this;
    }

    /** Puts {@code value} before every key, the client's own included. There is none by default. */
    public CacheClientBuilder namespace(String value) {
        Settings.require(
                Settings.present("namespace", value).chars().noneMatch(c -> c == '{' || c == '}'),
                "namespace",
                "'" + value + "'",
                "leave out the braces, which would put every key in one Cluster slot");
        this.namespace = value;
        return this;
    }

    /** Gives each tenant keys of its own, in every region that is {@linkplain RegionSettings#scoped() scoped}. */
    public CacheClientBuilder keyScope(KeyScope value) {
        this.keyScope = Settings.present("keyScope", value);
        return this;
    }

    /** Replaces the codec, which is {@link CacheCodec#jackson()}, or {@link CacheCodec#hutool()} under interop. */
    public CacheClientBuilder codec(CacheCodec value) {
        this.codec = Settings.present("codec", value);
        return this;
    }

    /** Replaces the executor of background rebuilds. The client does not close one that it is given. */
    public CacheClientBuilder rebuildExecutor(RebuildExecutor value) {
        this.rebuildExecutor = Settings.present("rebuildExecutor", value);
        return this;
    }

    /** Replaces {@link LockHelper#setNx()}. */
    public CacheClientBuilder lockHelper(LockHelper value) {
        this.lockHelper = Settings.present("lockHelper", value);
        return this;
    }

    /** Replaces {@link TtlJitter#uniform()}. */
    public CacheClientBuilder ttlJitter(TtlJitter value) {
        this.ttlJitter = Settings.present("ttlJitter", value);
        return this;
    }

    /**
     * Carries the caller's thread-locals, such as a tenant, into background rebuilds and asynchronous loaders. The MDC,
     * and whatever Micrometer's context propagation knows, are carried without one.
     */
    public CacheClientBuilder taskDecorator(TaskDecorator value) {
        this.taskDecorator = Settings.present("taskDecorator", value);
        return this;
    }

    /** Wraps each loader call, to time or trace it. */
    public CacheClientBuilder loadObserver(LoadObserver value) {
        this.loadObserver = Settings.present("loadObserver", value);
        return this;
    }

    /**
     * Starts the client, and blocks for a few seconds at most for its first connection. If Redis is absent, the client
     * still starts: its reads go to their loaders until it can connect. Close it when you are done.
     */
    public CacheClient build() {
        requireStorable("", defaults);
        regions.forEach(region -> requireStorable("regions." + region.name() + ".", region.settings()));
        return new DefaultCacheClient(new ClientConfig(
                template,
                useTemplate,
                namespace,
                keyScope,
                defaults,
                List.copyOf(regions),
                regions.stream()
                        .filter(region -> region.settings().sharesLocalTierWith(defaults))
                        .map(Regions.Named::name)
                        .collect(Collectors.toSet()),
                lease,
                redisTimeout,
                outageTtl,
                interop,
                codec != null ? codec : interop ? CacheCodec.hutool() : CacheCodec.jackson(),
                rebuildExecutor,
                lockHelper,
                ttlJitter,
                taskDecorator,
                loadObserver));
    }

    private void requireStorable(String path, RegionSettings settings) {
        String plain =
                "under interop other code reads the entries, and would not understand this, so remove one of the two";
        Settings.require(!interop || settings.tags().isEmpty(), path + "tags", settings.tags(), plain);
        Settings.require(
                !interop || settings.staleIfError().isZero(), path + "stale-if-error", settings.staleIfError(), plain);
        boolean textOnly = interop || (codec != null && !(codec instanceof JacksonCodec));
        Settings.require(
                !textOnly || settings.format() != ValueFormat.BINARY,
                path + "format",
                "binary",
                "interop and a codec of your own store text, so use auto or json");
    }

    /** Wraps a loader call, on the thread that runs it. */
    @FunctionalInterface
    public interface LoadObserver {
        /**
         * Calls {@code load} once, and returns its result or lets its exception through. The result of an asynchronous
         * loader is a {@link java.util.concurrent.CompletionStage}, and that load lasts until the stage completes.
         *
         * @param region the region's name, or {@code default} for a prefix that no region names
         */
        @Nullable
        Object observe(String region, Supplier<@Nullable Object> load);
    }
}
