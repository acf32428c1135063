package io.github.cacheclient.internal.region;

import io.github.cacheclient.KeyScope;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.fleet.UsedPrefixes;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's regions, and the prefixes that it has been called with. */
public final class Regions {
    private static final Logger log = LoggerFactory.getLogger(Regions.class);

    /** Further prefixes work, but the sizes of their values and the failures of their rebuilds are not remembered. */
    private static final int MAX_KEYSPACES = 10_000;

    private static final int MAX_MADE_REGIONS = 1_000;

    public final KeySamples samples;

    private final Parts parts;
    private final Keys keys;
    private final Keyspace wholeKeys;
    private final Region unnamed;
    private final List<Keyspace> configured = new ArrayList<>();
    private final List<Region> all = new CopyOnWriteArrayList<>();
    private final List<Consumer<RegionReport>> listeners = new ArrayList<>();
    private final Set<Region> pointedOut = ConcurrentHashMap.newKeySet();
    private final Map<String, Region> byName = new ConcurrentHashMap<>();
    private final Map<String, Keyspace> byPrefix = new ConcurrentHashMap<>();
    private final Map<List<String>, Keyspace> byNameAndPrefix = new ConcurrentHashMap<>();

    /** A prefix with settings of its own. */
    public record Named(String name, String keyPrefix, RegionSettings settings) {}

    /** What the regions share. */
    public record Parts(
            Redis redis,
            Keys keys,
            Time time,
            @Nullable KeyScope scopes,
            Generations generations,
            UsedPrefixes used,
            LocalTiers localTiers,
            KeySamples samples) {}

    /** The tiers are found by the names of the regions that have one. */
    public Regions(List<Named> named, RegionSettings defaults, Map<String, LocalTier> tiers, Parts parts) {
        this.parts = parts;
        this.keys = parts.keys;
        this.samples = parts.samples;
        for (Named each : named) {
            Region region = new Region(each.name, each.keyPrefix, each.settings, tiers.get(each.name), parts);
            Keyspace keyspace = keyspace(each.keyPrefix, region, null);
            configured.add(keyspace);
            byPrefix.put(each.keyPrefix, keyspace);
            byName.put(each.name, region);
            all.add(region);
        }
        this.unnamed = new Region(RegionReport.UNNAMED, null, defaults, tiers.get(RegionReport.UNNAMED), parts);
        this.wholeKeys = new Keyspace("", unnamed, keys, parts.scopes, parts.time, null);
        byName.put(RegionReport.UNNAMED, unnamed);
        all.add(unnamed);
        parts.time.every(Duration.ofMillis(100), () -> all.forEach(region -> region.cap.reclaim()));
    }

    public Keyspace of(String keyPrefix) {
        Keyspace known = byPrefix.get(Arguments.present("keyPrefix", keyPrefix));
        return known != null ? known : remembered(byPrefix, keyPrefix, unnamed(keyPrefix));
    }

    /** A prefix has a region's settings only if it is that region's, so one that merely resembles it is pointed out. */
    private Keyspace unnamed(String keyPrefix) {
        Keyspace made = keyspace(keyPrefix, unnamed);
        Keyspace enclosing = innermost(configured, keyPrefix);
        if (enclosing != null && enclosing.isScoped() != made.isScoped()) {
            // A call with a whole key would go by the region, and so to another key than this call.
            throw new IllegalStateException("The prefix " + keys.of(keyPrefix) + " lies under region "
                    + enclosing.region.name() + ", whose scoped setting differs from the top level's, so there is no"
                    + " telling whether tenants share it: name the prefix as a region of its own");
        }
        Region resembled = enclosing != null ? enclosing.region : byName.get(keyPrefix);
        if (resembled != null && resembled.keyPrefix() != null && pointedOut.add(resembled)) {
            log.warn(
                    "The prefix {} has the top-level settings, not those of region {}, because it is not exactly that"
                            + " region's key-prefix {}. This is logged once for each region.",
                    keys.of(keyPrefix),
                    resembled.name(),
                    keys.of(String.valueOf(resembled.keyPrefix())));
        }
        return made;
    }

    /** Does what {@link ClientExtension#region} describes. */
    public Keyspace of(String name, String keyPrefix) {
        List<String> both = List.of(name, keyPrefix);
        Keyspace known = byNameAndPrefix.get(both);
        if (known != null) {
            return known;
        }
        Region region = byName.get(name);
        if (region == null || region.keyPrefix() == null) {
            Keyspace ofPrefix = innermost(configured, keyPrefix);
            region = ofPrefix != null && ofPrefix.prefix.equals(keyPrefix) ? ofPrefix.region : made(name);
        }
        String own = String.valueOf(region.keyPrefix());
        if ((region.local != null && !keyPrefix.startsWith(region.local.prefix.text()))
                || (region.settings().bloom() != null && !keyPrefix.equals(own))) {
            throw new IllegalStateException("The keys of cache '" + region.name() + "' start with " + keys.of(keyPrefix)
                    + ", but the local tier or filter of its region is for " + keys.of(own)
                    + ": set the region's key-prefix to match, or turn that part off. If the keys start with a"
                    + " tenant, give the region any key-prefix of its own for its local tier");
        }
        return remembered(byNameAndPrefix, both, keyspace(keyPrefix, region));
    }

    private Keyspace keyspace(String keyPrefix, Region region) {
        Keyspace enclosing = innermost(configured, Arguments.keyText("keyPrefix", keyPrefix));
        return keyspace(keyPrefix, region, enclosing == null || enclosing.prefix.equals(keyPrefix) ? null : enclosing);
    }

    private Keyspace keyspace(String keyPrefix, Region region, @Nullable Keyspace enclosing) {
        Keyspace keyspace = new Keyspace(keyPrefix, region, keys, parts.scopes, parts.time, enclosing);
        parts.used.add(keyspace.head);
        if (region.local != null) {
            parts.localTiers.hearOf(keys.prefix(
                    region.local.prefix.text().isEmpty()
                            ? UsedPrefixes.rootOf(keyspace.head)
                            : region.local.prefix.text()));
        }
        return keyspace;
    }

    private static <K> Keyspace remembered(Map<K, Keyspace> known, K name, Keyspace made) {
        return known.size() < MAX_KEYSPACES ? known.computeIfAbsent(name, unused -> made) : made;
    }

    private synchronized Region made(String name) {
        Region known = byName.get(name);
        if (known != null || all.size() > configured.size() + MAX_MADE_REGIONS) {
            return known != null ? known : unnamed;
        }
        Region region = new Region(name, null, unnamed.settings(), unnamed.local, parts);
        all.add(region);
        byName.put(name, region);
        listeners.forEach(listener -> listener.accept(region));
        return region;
    }

    public synchronized void onRegion(Consumer<RegionReport> listener) {
        listeners.add(listener);
        all.forEach(listener);
    }

    /** Returns the configured prefix that a whole key falls under, else the empty one with the top-level settings. */
    public Keyspace ofKey(String key) {
        Keyspace keyspace = configuredOwner(key);
        if (keyspace != null) {
            return keyspace;
        }
        if (wholeKeys.isScoped()) {
            throw new IllegalStateException("No region's key-prefix starts the key " + keys.of(key)
                    + ", so there is no telling where its scope goes: name the prefix as a region, or call"
                    + " region(keyPrefix, type).put(id, value)");
        }
        parts.used.addKey(key);
        return wholeKeys;
    }

    /** Returns the empty prefix, with the top-level settings. */
    public Keyspace wholeKeys() {
        return wholeKeys;
    }

    /** Returns the prefixes that the region of that name is known to have. */
    public List<Keyspace> keyspacesOf(String name) {
        Region region = byName.get(Arguments.present("region", name));
        if (region == null || region == unnamed) {
            throw new IllegalArgumentException(
                    "region is " + keys.of(name) + ", which names no region with keys of its own");
        }
        Map<String, Keyspace> distinct = new LinkedHashMap<>();
        Stream.concat(configured.stream(), byNameAndPrefix.values().stream())
                .filter(keyspace -> keyspace.region == region)
                .forEach(keyspace -> distinct.putIfAbsent(keyspace.prefix, keyspace));
        return List.copyOf(distinct.values());
    }

    /** Returns the innermost configured prefix that a whole key falls under. */
    public @Nullable Keyspace configuredOwner(String key) {
        return innermost(configured, key);
    }

    /** The same among all the prefixes that this client has been called with. */
    public @Nullable Keyspace knownOwner(String key) {
        return innermost(byPrefix.values(), key);
    }

    private static @Nullable Keyspace innermost(Collection<Keyspace> keyspaces, String key) {
        Keyspace best = null;
        for (Keyspace each : keyspaces) {
            if (key.startsWith(each.prefix) && (best == null || each.prefix.length() > best.prefix.length())) {
                best = each;
            }
        }
        return best;
    }

    /** Returns the configured prefixes under {@code prefix}. They are the same on every instance, whatever it has read. */
    public List<String> nestedUnder(String prefix) {
        return configured.stream()
                .map(keyspace -> keyspace.prefix)
                .filter(other -> other.startsWith(prefix) && !other.equals(prefix))
                .toList();
    }

    public List<RegionReport> all() {
        return List.copyOf(all);
    }
}
