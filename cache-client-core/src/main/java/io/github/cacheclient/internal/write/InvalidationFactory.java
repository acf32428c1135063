package io.github.cacheclient.internal.write;

import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Regions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out all that evicting a key or clearing a prefix involves. */
public final class InvalidationFactory {
    private final Keys keys;
    private final Regions regions;
    private final EntryEncoder entries;

    public InvalidationFactory(Keys keys, Regions regions, EntryEncoder entries) {
        this.keys = keys;
        this.regions = regions;
        this.entries = entries;
    }

    public Invalidation of(Keyspace keyspace, String scope, Key key) {
        Keyspace owner = keyspace.settings.bloom() != null ? keyspace : regions.configuredOwner(key.text());
        BloomFilter filter = owner != null && key.text().startsWith(scope, owner.prefix.length())
                ? owner.region.filter(scope)
                : null;
        List<Request> adds =
                owner == null || filter == null ? List.of() : List.of(filter.add(owner.region.filterId(scope, key)));
        return new Invalidation(key, entries.tokenKey(key), false, adds, () -> standIn(keyspace, key, filter));
    }

    /** Returns the clear that stands in for an eviction, if the key has a known prefix. The lost add voids the filter. */
    private @Nullable PrefixClear standIn(Keyspace given, Key key, @Nullable BloomFilter filter) {
        Keyspace configured = regions.configuredOwner(key.text());
        // A clear spares the regions that are nested under it, so it must be one of the innermost.
        Keyspace owner = configured != null && configured.prefix.length() > given.prefix.length()
                ? configured
                : given.prefix.isEmpty() ? regions.knownOwner(key.text()) : given;
        return owner == null ? null : clearOf(owner.head).along(filter == null ? List.of() : List.of(filter.drop()));
    }

    public PrefixClear clearOf(String text) {
        Key prefix = keys.prefix(text);
        List<byte[]> patterns = new ArrayList<>();
        if (entries.interop) {
            // The leases go first, or a load could store its value behind the scan.
            patterns.add(keys.patternBeside(prefix, EntryEncoder.SIDE_KEY));
        }
        patterns.add(keys.pattern(prefix));
        return new PrefixClear(
                prefix,
                patterns,
                regions.nestedUnder(text).stream().map(keys::of).toList(),
                List.of());
    }
}
