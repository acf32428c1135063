package io.github.cacheclient.boot.observe;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.FilterStatus;
import io.github.cacheclient.extension.RegionReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;

/** What meters, health and the endpoint read. A mocked client has no extension, and so nothing to show. */
final class ClientState {
    private final CacheClient client;

    /** The only state that costs a call to Redis, however many gauges and scrapers ask. */
    private final Cache<RegionReport, FilterStatus> filters =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(10)).build();

    ClientState(CacheClient client) {
        this.client = client;
    }

    Optional<ClientExtension> extension() {
        return Optional.ofNullable(client.extension());
    }

    CacheStatus status() {
        return client.status();
    }

    /** The status of a region that has a filter, at most ten seconds old. */
    FilterStatus filterOf(RegionReport region) {
        return Objects.requireNonNull(filters.get(region, RegionReport::filterStatus));
    }

    /** Boot leaves a status that it does not know out of the application's own, so DEGRADED takes nothing down. */
    <H> H health(BiFunction<String, Map<String, Object>, H> toHealth) {
        CacheStatus status = client.status();
        if (status == null) {
            return toHealth.apply("UNKNOWN", Map.of());
        }
        List<String> problems = new ArrayList<>(status.problems());
        for (RegionReport region : extension().map(ClientExtension::regions).orElse(List.of())) {
            String problem = region.localProblem();
            if (problem != null) {
                problems.add("The local tier of region " + region.name() + " is bypassed: " + problem);
            }
        }
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("outage", status.outage());
        details.put("pending-evictions", status.pendingEvictions());
        details.put("pending-clears", status.pendingClears());
        details.put("problems", problems);
        return toHealth.apply(status.outage() || !problems.isEmpty() ? "DEGRADED" : "UP", details);
    }
}
