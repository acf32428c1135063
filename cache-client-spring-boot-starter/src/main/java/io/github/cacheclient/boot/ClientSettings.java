package io.github.cacheclient.boot;

import static io.github.cacheclient.boot.CacheClientProperties.PREFIX;
import static io.github.cacheclient.boot.Notation.COUNT;
import static io.github.cacheclient.boot.Notation.DURATION;
import static io.github.cacheclient.boot.Notation.DURATION_OR_UNLIMITED;
import static io.github.cacheclient.boot.Notation.KEY_PREFIX;
import static io.github.cacheclient.boot.Notation.SHARE;
import static io.github.cacheclient.boot.Notation.SIZE;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.boot.CacheClientProperties.Local;
import io.github.cacheclient.boot.CacheClientProperties.Region;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Turns the properties under one path into the core's settings, which own the defaults and the valid ranges. */
final class ClientSettings {
    private final String path;

    private ClientSettings(String path) {
        this.path = path + ".";
    }

    static void apply(CacheClientProperties typed, CacheClientBuilder builder) {
        ClientSettings top = new ClientSettings(PREFIX);
        top.set(builder, "lease", typed.lease(), DURATION, CacheClientBuilder::lease);
        top.set(builder, "redis-timeout", typed.redisTimeout(), DURATION, CacheClientBuilder::redisTimeout);
        top.set(builder, "outage-ttl", typed.outageTtl(), DURATION, CacheClientBuilder::outageTtl);
        RegionSettings defaults = top.settings(typed.defaults(), RegionSettings.defaults());
        builder.defaults(defaults).interop(Boolean.TRUE.equals(typed.interop()));
        boolean bridged = typed.springCache() != null
                && Boolean.TRUE.equals(typed.springCache().enabled());
        typed.distinctRegions().forEach((name, region) -> {
            ClientSettings reader = new ClientSettings(PREFIX + ".regions." + name);
            String keyPrefix = reader.keyPrefix(region, bridged ? name + "::" : "");
            RegionSettings settings = reader.settings(region, defaults);
            try {
                builder.region(name, keyPrefix, settings);
            } catch (IllegalArgumentException refused) {
                throw new BadSettingException(PREFIX + "." + refused.getMessage());
            }
        });
    }

    private String keyPrefix(Region typed, String ifUnset) {
        return set(ifUnset, "key-prefix", typed.keyPrefix(), KEY_PREFIX, (unset, prefix) -> prefix);
    }

    private RegionSettings settings(Region typed, RegionSettings inherited) {
        RegionSettings s = typed.strategy() == null ? inherited : inherited.withStrategy(typed.strategy());
        s = set(s, "ttl", typed.ttl(), DURATION, RegionSettings::withTtl);
        s = set(s, "null-ttl", typed.nullTtl(), DURATION, RegionSettings::withNullTtl);
        s = set(s, "jitter", typed.jitter(), SHARE, RegionSettings::withJitter);
        s = set(s, "max-stale", typed.maxStale(), DURATION_OR_UNLIMITED, RegionSettings::withMaxStale);
        s = set(s, "load-timeout", typed.loadTimeout(), DURATION, RegionSettings::withLoadTimeout);
        s = set(s, "max-concurrent-loads", typed.maxConcurrentLoads(), COUNT, RegionSettings::withMaxConcurrentLoads);
        s = typed.local() == null ? s : local(typed.local(), s);
        return typed.bloom() == null ? s : s.withBloom(bloom(typed.bloom()));
    }

    private RegionSettings local(Local typed, RegionSettings settings) {
        if (typed.enabled() == null && StringUtils.hasText(typed.maxSize())) {
            throw new BadSettingException(
                    path + "local.max-size", typed.maxSize(), "the tier is off, so set local.enabled as well");
        }
        RegionSettings on =
                set(settings.withLocalTier(), "local.max-size", typed.maxSize(), SIZE, RegionSettings::withLocalTier);
        return Boolean.TRUE.equals(typed.enabled()) ? on : settings;
    }

    private Bloom bloom(CacheClientProperties.Bloom typed) {
        if (!StringUtils.hasText(typed.expectedIds())) {
            throw new BadSettingException(
                    path + "bloom.expected-ids", "", "give the number of ids, or remove the other bloom settings");
        }
        Bloom bloom = set(new Bloom(1), "bloom.expected-ids", typed.expectedIds(), COUNT, (b, ids) -> new Bloom(ids));
        bloom = set(
                bloom,
                "bloom.false-positive-rate",
                typed.falsePositiveRate(),
                SHARE,
                (b, rate) -> new Bloom(b.expectedIds(), rate, b.maxAge()));
        return set(
                bloom,
                "bloom.max-age",
                typed.maxAge(),
                DURATION,
                (b, age) -> new Bloom(b.expectedIds(), b.falsePositiveRate(), age));
    }

    /** Returns {@code target} with one setting applied. An empty value counts as unset, as it does in Boot. */
    private <S, T> S set(S target, String name, @Nullable String text, Notation<T> notation, BiFunction<S, T, S> with) {
        if (text == null || text.isBlank()) {
            return target;
        }
        T value = notation.read(text);
        if (value == null) {
            throw new BadSettingException(path + name, text, notation.fix());
        }
        try {
            return with.apply(target, value);
        } catch (IllegalArgumentException outOfRange) {
            // The core says "name is value: fix". The value is more use as it was typed.
            throw new BadSettingException(
                    path + name, text, String.valueOf(outOfRange.getMessage()).replaceFirst(".*?: ", ""));
        }
    }
}
