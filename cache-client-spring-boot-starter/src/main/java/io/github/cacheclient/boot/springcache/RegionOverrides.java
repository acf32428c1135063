package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionReport;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;

/**
 * What the {@code cache-client} settings say about one of the application's caches.
 *
 * @param name the region that has the cache's settings, load cap and meters
 * @param keyPrefix the region's prefix, if it sets one
 * @param setsTtl whether the region sets a TTL
 * @param topLevelSetsTtl whether {@code cache-client.ttl} is set
 */
record RegionOverrides(String name, @Nullable String keyPrefix, boolean setsTtl, boolean topLevelSetsTtl) {

    /** The names differ if the manager adds a tenant, or takes off a suffix as in {@code user#10m}. */
    static RegionOverrides find(ClientExtension client, Environment environment, String askedFor, String cacheName) {
        List<? extends RegionReport> regions = client.regions();
        // A client that the application has built has no properties, so its TTLs show only by differing.
        Duration topLevel = regions.stream()
                .filter(region -> region.keyPrefix() == null)
                .findFirst()
                .orElseThrow()
                .settings()
                .ttl();
        boolean topLevelSetsTtl = !topLevel.equals(RegionSettings.defaults().ttl()) || isSet(environment, "ttl");
        for (String name : List.of(askedFor, cacheName)) {
            for (RegionReport region : regions) {
                String prefix = region.keyPrefix();
                if (prefix != null && region.name().equals(name)) {
                    boolean setsTtl = !region.settings().ttl().equals(topLevel)
                            || isSet(environment, "regions." + name + ".ttl")
                            || isSet(environment, "regions[" + name + "].ttl");
                    return new RegionOverrides(
                            name, prefix.equals(name + "::") ? null : prefix, setsTtl, topLevelSetsTtl);
                }
            }
        }
        return new RegionOverrides(askedFor, null, false, topLevelSetsTtl);
    }

    /** The region's prefix replaces only Spring's default. Any other may name a tenant or an environment, and stays. */
    String keyPrefix(String managers) {
        if (keyPrefix == null) {
            return managers;
        }
        if (managers.equals(name + "::")) {
            return keyPrefix;
        }
        return managers.startsWith(keyPrefix) ? managers : keyPrefix + managers;
    }

    /** Returns the TTL of an entry to which the manager gives {@code managers}; null stands for the region's. */
    @Nullable
    Duration ttl(@Nullable Duration managers) {
        if (setsTtl) {
            return null;
        }
        if (managers != null && managers.compareTo(Duration.ZERO) > 0) {
            return managers;
        }
        return topLevelSetsTtl ? null : RegionSettings.UNLIMITED;
    }

    static boolean isSet(Environment environment, String setting) {
        return Binder.get(environment)
                .bind(ConfigurationPropertyName.adapt("cache-client." + setting, '.'), Bindable.of(String.class))
                .map(text -> !text.isBlank())
                .orElse(false);
    }
}
