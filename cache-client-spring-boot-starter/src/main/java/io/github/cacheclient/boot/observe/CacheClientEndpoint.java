package io.github.cacheclient.boot.observe;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.FilterStatus;
import io.github.cacheclient.extension.RegionReport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Lists settings and counts, never keys or values. Plain maps give the same JSON under Jackson 2 and 3. */
@Endpoint(id = "cacheclient")
final class CacheClientEndpoint {
    private final ClientState state;

    CacheClientEndpoint(ClientState state) {
        this.state = state;
    }

    @ReadOperation
    public Map<String, Object> report() {
        return state.extension().map(this::describe).orElse(Map.of());
    }

    private Map<String, Object> describe(ClientExtension client) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("status", state.health((status, details) -> {
            report.putAll(details);
            return status;
        }));
        report.put("enabled", client.enabled());
        report.put("lease", client.lease().toString());
        report.put("redis-timeout", client.redisTimeout().toString());
        report.put("outage-ttl", client.outageTtl().toString());
        report.put("interop", client.interop());
        Map<String, Object> regions = new LinkedHashMap<>();
        client.regions().forEach(region -> regions.put(region.name(), describe(region)));
        report.put("regions", regions);
        return report;
    }

    private Map<String, Object> describe(RegionReport region) {
        RegionSettings settings = region.settings();
        Map<String, Object> report = new LinkedHashMap<>();
        report.computeIfAbsent("key-prefix", key -> region.keyPrefix());
        report.put("ttl", settings.ttl().toString());
        report.put("null-ttl", settings.nullTtl().toString());
        report.put("jitter", settings.jitter());
        report.put("strategy", dashed(settings.strategy()));
        Duration maxStale = settings.maxStale();
        report.put("max-stale", maxStale.equals(RegionSettings.UNLIMITED) ? "unlimited" : maxStale.toString());
        report.put("stale-if-error", settings.staleIfError().toString());
        report.put("format", dashed(settings.format()));
        report.put("tags", settings.tags());
        report.put("scoped", settings.scoped());
        report.put("load-timeout", settings.loadTimeout().toString());
        report.put("max-concurrent-loads", settings.maxConcurrentLoads());
        report.put("active-loads", region.activeLoads());
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Count count : Count.values()) {
            counts.put(dashed(count), region.count(count));
        }
        report.put("counts", counts);
        if (settings.localMaxBytes() > 0) {
            report.put("local", localTier(region));
        }
        if (settings.bloom() != null) {
            report.put("bloom", filter(settings.bloom(), state.filterOf(region)));
        }
        return report;
    }

    private static Map<String, Object> localTier(RegionReport region) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("max-size", region.settings().localMaxBytes());
        report.put("entries", region.localSize());
        report.put("serving", report.computeIfAbsent("problem", key -> region.localProblem()) == null);
        return report;
    }

    private static Map<String, Object> filter(RegionSettings.Bloom settings, FilterStatus status) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("expected-ids", settings.expectedIds());
        report.put("false-positive-rate", settings.falsePositiveRate());
        report.put("max-age", settings.maxAge().toString());
        report.put("state", dashed(status.state()));
        report.put("age", status.age().toString());
        report.put("fill", status.fill());
        report.put("current-false-positive-rate", status.falsePositiveRate());
        return report;
    }

    static String dashed(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
