package io.github.cacheclient.internal.region;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.client.ClientConfig;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The prefixes that this client knows: those that regions name, and the first 10,000 others that it is called with. */
public final class Regions {
    private static final int MAX_KNOWN = 10_000;

    private final Keys keys;
    private final Region unnamed;
    private final List<Keyspace> named = new ArrayList<>();
    private final Map<String, Keyspace> known = new ConcurrentHashMap<>();

    public Regions(ClientConfig config, Redis redis, Keys keys, Map<String, LocalTier> tiersByPrefix) {
        this.keys = keys;
        this.unnamed = new Region(RegionReport.UNNAMED, null, config.defaults(), redis, null, null);
        for (ClientConfig.NamedRegion region : config.regions()) {
            String prefix = region.keyPrefix();
            RegionSettings.Bloom bloom = region.settings().bloom();
            BloomFilter filter = bloom == null ? null : new BloomFilter(redis, keys, prefix, bloom);
            Region state =
                    new Region(region.name(), prefix, region.settings(), redis, tiersByPrefix.get(prefix), filter);
            named.add(new Keyspace(prefix, state, keys));
        }
        named.forEach(region -> known.put(region.prefix, region));
    }

    public Keyspace of(String keyPrefix) {
        Keyspace region = known.get(Arguments.present("keyPrefix", keyPrefix));
        if (region != null) {
            return region;
        }
        Keyspace created = new Keyspace(Arguments.keyText("keyPrefix", keyPrefix), unnamed, keys);
        return known.size() < MAX_KNOWN ? known.computeIfAbsent(keyPrefix, unused -> created) : created;
    }

    /** The named region that a whole key falls under, else one without a prefix that has the top-level settings. */
    public Keyspace ofKey(String key) {
        Keyspace region = innermost(named, key);
        return region != null ? region : new Keyspace("", unnamed, keys);
    }

    /** The innermost known prefix that a whole key falls under. */
    @Nullable
    public Keyspace knownOwner(String key) {
        return innermost(known.values(), key);
    }

    private static @Nullable Keyspace innermost(Collection<Keyspace> regions, String key) {
        Keyspace best = null;
        for (Keyspace region : regions) {
            if (key.startsWith(region.prefix) && (best == null || region.prefix.length() > best.prefix.length())) {
                best = region;
            }
        }
        return best;
    }

    public List<String> nestedUnder(String prefix) {
        return known.keySet().stream()
                .filter(other -> other.startsWith(prefix) && !other.equals(prefix))
                .toList();
    }

    public List<Region> states() {
        List<Region> states = new ArrayList<>();
        named.forEach(region -> states.add(region.state));
        states.add(unnamed);
        return states;
    }
}
