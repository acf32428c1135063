package io.github.cacheclient.extension;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats;
import org.jspecify.annotations.Nullable;

/** A region as meters and the endpoint show it. */
public interface RegionReport extends RegionStats {
    /** The name under which all prefixes that no region names are counted. */
    String UNNAMED = "default";

    /** Returns the region's name. */
    String name();

    /** Returns the configured prefix; null for a region that has none. */
    @Nullable
    String keyPrefix();

    /** Returns the region's settings. */
    RegionSettings settings();

    /** Asks Redis about the Bloom filter, and blocks; null if the region has none. */
    @Nullable
    FilterStatus filterStatus();
}
