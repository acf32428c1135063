package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.value.Shape;
import java.util.Locale;

/** The subjects. Each runs in a JVM of its own. */
public enum Library {
    CACHE_CLIENT,
    CACHE_CLIENT_METERED,
    HAND_WRITTEN,
    SPRING,
    SPRING_LOCKING,
    JETCACHE,
    REDISSON,
    PLAIN_MGET,
    SAMPLE_APP;

    public Subject start(Site site, Table table) {
        return switch (this) {
            case CACHE_CLIENT -> new CacheClientSubject(this, site, table, false);
            case CACHE_CLIENT_METERED -> new CacheClientSubject(this, site, table, true);
            case HAND_WRITTEN -> new HandWrittenSubject(site, table);
            case SPRING -> new SpringSubject(this, site, table, false);
            case SPRING_LOCKING -> new SpringSubject(this, site, table, true);
            case JETCACHE -> new JetCacheSubject(site, table);
            case REDISSON -> new RedissonSubject(site, table);
            case PLAIN_MGET -> new PlainMgetSubject(site, table);
            case SAMPLE_APP -> new SampleAppSubject(site);
        };
    }

    /** Returns a key prefix of the same length for every subject. Doors that store alike share one. */
    @SuppressWarnings("EnumOrdinal") // The keys do not outlive the run.
    public String prefix(Door door, Shape shape) {
        Door owner = switch (door) {
            case PASS_THROUGH, REGION -> Door.MUTEX;
            case LOCAL_REGION -> Door.LOCAL;
            case CACHEABLE_SYNC -> Door.CACHEABLE;
            default -> door;
        };
        return "cache:" + ordinal() + owner.ordinal() + shape.ordinal() + ":";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
