package io.github.cacheclient.boot;

import static io.github.cacheclient.boot.CacheClientProperties.PREFIX;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.boot.CacheClientProperties.Local;
import io.github.cacheclient.boot.CacheClientProperties.Region;
import io.github.cacheclient.boot.StrictBinder.Given;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** Turns the properties into the core's settings, which own the defaults and the valid ranges. */
final class ClientSettings {
    private static final String TOP = PREFIX + ".";

    private final CacheClientProperties properties;

    /** The settings that were given, by their {@linkplain SettingNames#relaxed relaxed} names. */
    private final Map<String, Given> given;

    ClientSettings(CacheClientProperties properties, Map<String, Given> given) {
        this.properties = properties;
        this.given = given;
    }

    CacheClientProperties properties() {
        return properties;
    }

    boolean enabled() {
        return !Boolean.FALSE.equals(properties.enabled());
    }

    boolean bridgeEnabled() {
        return properties.springCache() != null
                && Boolean.TRUE.equals(properties.springCache().enabled());
    }

    /** Returns the names of the given settings that take effect only through the builder. */
    List<String> namesForTheBuilder() {
        return given.values().stream()
                .map(Given::name)
                .filter(name -> !name.startsWith(TOP + "spring-cache.") && !(name.equals(TOP + "enabled") && enabled()))
                .toList();
    }

    /**
     * Gives the builder every setting.
     *
     * @param cacheName finds the cache that a region's name stands for, when the name has come from a variable
     */
    void applyTo(CacheClientBuilder builder, UnaryOperator<String> cacheName) {
        set(builder, TOP + "namespace", properties.namespace(), CacheClientBuilder::namespace);
        set(builder, TOP + "lease", properties.lease(), CacheClientBuilder::lease);
        set(builder, TOP + "redis-timeout", properties.redisTimeout(), CacheClientBuilder::redisTimeout);
        set(builder, TOP + "outage-ttl", properties.outageTtl(), CacheClientBuilder::outageTtl);
        set(builder, TOP + "interop", properties.interop(), CacheClientBuilder::interop);
        set(builder, TOP + "use-template", properties.useTemplate(), CacheClientBuilder::useTemplate);
        RegionSettings defaults = settings(TOP, properties.defaults(), RegionSettings.defaults());
        builder.defaults(defaults);
        // Turning the bridge off, in a test or to roll back, must not make its regions invalid.
        boolean bridged = properties.springCache() != null;
        properties.distinctRegions().forEach((bound, region) -> {
            String path = TOP + "regions." + bound + ".";
            String name = bridged && onlyInVariables(path) ? cacheName.apply(bound) : bound;
            String keyPrefix = Objects.requireNonNullElse(region.keyPrefix(), bridged ? name + "::" : "");
            RegionSettings settings = settings(path, region, defaults);
            try {
                builder.region(name, keyPrefix, settings);
            } catch (IllegalArgumentException refused) {
                throw new BadSettingException(TOP + refused.getMessage());
            }
        });
    }

    private boolean onlyInVariables(String path) {
        String relaxed = SettingNames.relaxed(path);
        return given.entrySet().stream()
                .filter(setting -> setting.getKey().startsWith(relaxed))
                .allMatch(setting -> setting.getValue().variable());
    }

    private RegionSettings settings(String path, Region region, RegionSettings inherited) {
        RegionSettings s = set(inherited, path + "strategy", region.strategy(), RegionSettings::withStrategy);
        s = set(s, path + "ttl", region.ttl(), RegionSettings::withTtl);
        s = set(s, path + "null-ttl", region.nullTtl(), RegionSettings::withNullTtl);
        s = set(s, path + "jitter", region.jitter(), RegionSettings::withJitter);
        s = set(s, path + "max-stale", region.maxStale(), RegionSettings::withMaxStale);
        s = set(s, path + "stale-if-error", region.staleIfError(), RegionSettings::withStaleIfError);
        s = set(s, path + "load-timeout", region.loadTimeout(), RegionSettings::withLoadTimeout);
        s = set(s, path + "max-concurrent-loads", region.maxConcurrentLoads(), RegionSettings::withMaxConcurrentLoads);
        s = set(s, path + "format", region.format(), RegionSettings::withFormat);
        s = set(s, path + "scoped", region.scoped(), RegionSettings::withScoped);
        s = set(s, path + "tags", region.tags(), RegionSettings::withTags);
        s = region.local() == null ? s : withLocal(path + "local.", region.local(), s);
        return region.bloom() == null ? s : s.withBloom(bloom(path + "bloom.", region.bloom()));
    }

    /** A region stays in the top level's tier unless it leaves it, or has a size of its own. */
    private RegionSettings withLocal(String path, Local local, RegionSettings inherited) {
        boolean inTopLevelTier = inherited.localMaxBytes() > 0;
        if (local.enabled() == null && !inTopLevelTier) {
            throw refusal(path + "max-size", "the tier is off, so set local.enabled as well");
        }
        DataSize size = local.maxSize();
        if (size == null && !inTopLevelTier && properties.local() != null) {
            size = properties.local().maxSize();
        }
        RegionSettings on = set(
                inTopLevelTier ? inherited : inherited.withLocalTier(),
                path + "max-size",
                size,
                (s, max) -> s.withLocalTier(max.toBytes()));
        return Boolean.FALSE.equals(local.enabled()) ? inherited.withoutLocalTier() : on;
    }

    private Bloom bloom(String path, CacheClientProperties.Bloom bloom) {
        if (bloom.expectedIds() == null) {
            throw refusal(path + "expected-ids", "give the number of ids, or remove the other bloom settings");
        }
        Bloom sized = set(new Bloom(1), path + "expected-ids", bloom.expectedIds(), (b, ids) -> new Bloom(ids));
        Bloom rated = set(
                sized,
                path + "false-positive-rate",
                bloom.falsePositiveRate(),
                (b, rate) -> new Bloom(b.expectedIds(), rate, b.maxAge()));
        return set(
                rated,
                path + "max-age",
                bloom.maxAge(),
                (b, age) -> new Bloom(b.expectedIds(), b.falsePositiveRate(), age));
    }

    /** Returns {@code target} with one setting applied, if it was given. */
    private <S, T> S set(S target, String name, @Nullable T value, BiFunction<S, T, S> with) {
        try {
            return value == null ? target : with.apply(target, value);
        } catch (IllegalArgumentException outOfRange) {
            // The core says "name is value: fix". The value is more use as it was typed.
            throw refusal(name, String.valueOf(outOfRange.getMessage()).replaceFirst(".*?: ", ""));
        }
    }

    private BadSettingException refusal(String name, String fix) {
        Given setting = given.get(SettingNames.relaxed(name));
        return new BadSettingException(name, setting == null ? "" : setting.text(), fix);
    }
}
