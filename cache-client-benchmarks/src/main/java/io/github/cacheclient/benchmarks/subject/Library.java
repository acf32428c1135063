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
    PLAIN_MGET;

    public Subject start(Deployment deployment, Table table) {
        return switch (this) {
            case CACHE_CLIENT, CACHE_CLIENT_METERED -> new CacheClientSubject(this, deployment, table);
            case HAND_WRITTEN -> new HandWrittenSubject(deployment, table);
            case SPRING -> new SpringSubject(this, deployment, table, false);
            case SPRING_LOCKING -> new SpringSubject(this, deployment, table, true);
            case JETCACHE -> new JetCacheSubject(deployment, table);
            case REDISSON -> new RedissonSubject(deployment, table);
            case PLAIN_MGET -> new PlainMgetSubject(deployment, table);
        };
    }

    /** Returns a key prefix of the same length for every subject. APIs that store alike share one. */
    @SuppressWarnings("EnumOrdinal") // The keys do not outlive the run.
    public String prefix(Api api, Shape shape) {
        Api owner = switch (api) {
            case PASS_THROUGH, REGION, ASYNC, REACTOR -> Api.MUTEX;
            case LOCAL_REGION -> Api.LOCAL;
            case CACHEABLE_SYNC, CACHEABLE_FUTURE, CACHEABLE_MONO -> Api.CACHEABLE;
            default -> api;
        };
        return "cache:" + ordinal() + Character.forDigit(owner.ordinal(), 36) + shape.ordinal() + ":";
    }

    /** Returns the prefix of the shop service's keys. */
    @SuppressWarnings("EnumOrdinal") // The keys do not outlive the run.
    String servicePrefix(Api api) {
        return "service:" + ordinal() + Character.forDigit(api.ordinal(), 36) + ":";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
