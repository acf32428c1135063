package io.github.cacheclient.boot.observe;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.extension.FilterStatus;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.internal.region.Region;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;

/** What meters, health and the endpoint read. A client bean that the builder did not make, such as a mock, has none. */
final class ClientState {
    private final Optional<DefaultCacheClient> client;

    /** The only state that costs a call to Redis, however many gauges and scrapers ask. */
    private final Cache<Region, FilterStatus> filters =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(10)).build();

    ClientState(CacheClient bean) {
        this.client = bean instanceof DefaultCacheClient built ? Optional.of(built) : Optional.empty();
    }

    Optional<DefaultCacheClient> client() {
        return client;
    }

    /** The status of a region that has a filter, at most ten seconds old. */
    FilterStatus filterOf(Region region) {
        return Objects.requireNonNull(filters.get(region, Region::filterStatus));
    }

    /** Boot leaves a status that it does not know out of the application's own, so DEGRADED takes nothing down. */
    <H> H health(BiFunction<String, Map<String, Object>, H> toHealth) {
        if (client.isEmpty()) {
            return toHealth.apply("UNKNOWN", Map.of());
        }
        CacheStatus status = client.get().status();
        List<String> problems = new ArrayList<>(status.problems());
        for (Region region : client.get().regions()) {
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
