package io.github.cacheclient.boot.observe;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.KeyTools;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.lang.Nullable;

/**
 * Describes, ranks and evicts keys, and never shows a value. Keys and tags are free text, so they are query parameters.
 *
 * <p>Every parameter is optional to Boot, whose own 400 does not say what is wrong. Boot 2.7 knows only Spring's
 * {@code Nullable}. A parameter is an {@code Object} because Boot would join a repeated one into a single string.
 */
@WebEndpoint(id = CacheClientAdminEndpoint.ID, enableByDefault = false)
final class CacheClientAdminEndpoint {
    static final String ID = "cacheclientadmin";

    private static final int DEFAULT_LIMIT = 20;
    private static final int MAX_LIMIT = 200;

    private static final int OK = 200;
    private static final int ACCEPTED = 202;
    private static final int BAD_REQUEST = 400;
    private static final int CONFLICT = 409;
    private static final int SERVICE_UNAVAILABLE = 503;

    private final ClientState state;

    CacheClientAdminEndpoint(ClientState state) {
        this.state = state;
    }

    @ReadOperation
    public WebEndpointResponse<Map<String, Object>> describe(@Nullable Object key) {
        return answer(tools -> {
            if (key == null) {
                throw new IllegalArgumentException("key is missing: give a whole key, as in ?key=cache:shop:1");
            }
            String text = text("key", key);
            return new WebEndpointResponse<>(KeyDescription.of(text, tools.describe(text)), OK);
        });
    }

    @ReadOperation
    public WebEndpointResponse<Map<String, Object>> rank(@Selector String ranking, @Nullable Object limit) {
        return answer(tools -> {
            int count = limit == null ? DEFAULT_LIMIT : count(text("limit", limit));
            List<Map<String, Object>> keys = switch (ranking) {
                case "hottest" -> rows(tools.hottest(count), "reads");
                case "largest" -> rows(tools.largest(count), "bytes");
                default ->
                    throw new IllegalArgumentException(
                            "The path must end in /hottest or /largest: to describe a key, use ?key=");
            };
            return new WebEndpointResponse<>(Map.of("keys", keys), OK);
        });
    }

    @DeleteOperation
    public WebEndpointResponse<Map<String, Object>> evict(
            @Nullable Object key, @Nullable Object tag, @Nullable Object tenant, @Nullable Object region) {
        return answer(tools -> {
            if (Stream.of(key, tag, region).filter(Objects::nonNull).count() != 1) {
                throw new IllegalArgumentException("Give exactly one of key, tag and region");
            }
            if (tenant != null && tag == null) {
                throw new IllegalArgumentException(
                        "tenant goes only with tag: a whole key includes its tenant, and a region is cleared for all tenants");
            }
            Map<String, Object> report = new LinkedHashMap<>();
            if (key != null) {
                tools.evictKey(text("key", key));
            } else if (tag != null) {
                tools.evictTag(text("tag", tag), tenant == null ? null : text("tenant", tenant));
            } else if (region != null) {
                report.put("removed-by-scan", tools.clearRegion(text("region", region)));
            }
            return outcome(report);
        });
    }

    /** An eviction that Redis has not confirmed is queued, so an empty queue shows that this one has been applied. */
    private WebEndpointResponse<Map<String, Object>> outcome(Map<String, Object> report) {
        CacheStatus status = state.status();
        boolean applied = status.pendingEvictions() == 0 && status.pendingClears() == 0;
        report.put("status", applied ? "applied" : "pending");
        if (!applied) {
            report.put(
                    "message",
                    "Redis has not confirmed all of this instance's evictions. They are queued, and are sent when it can take them");
            report.put("problems", status.problems());
        }
        return new WebEndpointResponse<>(report, applied ? OK : ACCEPTED);
    }

    private WebEndpointResponse<Map<String, Object>> answer(
            Function<KeyTools, WebEndpointResponse<Map<String, Object>>> operation) {
        ClientExtension client =
                state.extension().filter(ClientExtension::enabled).orElse(null);
        if (client == null) {
            return error(CONFLICT, "The client is disabled, so it has no keys");
        }
        try {
            return operation.apply(client.keyTools());
        } catch (IllegalArgumentException badInput) {
            return error(BAD_REQUEST, badInput.getMessage());
        } catch (IllegalStateException ruledOutBySettings) {
            return error(CONFLICT, ruledOutBySettings.getMessage());
        } catch (CacheClientException redisFailure) {
            return error(SERVICE_UNAVAILABLE, redisFailure.getMessage());
        }
    }

    private static WebEndpointResponse<Map<String, Object>> error(int status, @Nullable String message) {
        return new WebEndpointResponse<>(Map.of("error", String.valueOf(message)), status);
    }

    private static String text(String name, Object parameter) {
        if (parameter instanceof Collection) {
            throw new IllegalArgumentException(name + " is given more than once: send one request for each");
        }
        return parameter.toString();
    }

    private static int count(String limit) {
        int count = limit.matches("[0-9]{1,9}") ? Integer.parseInt(limit) : 0;
        if (count < 1 || count > MAX_LIMIT) {
            throw new IllegalArgumentException("limit must be a whole number from 1 to " + MAX_LIMIT);
        }
        return count;
    }

    private static List<Map<String, Object>> rows(Map<String, Long> figures, String unit) {
        return figures.entrySet().stream()
                .map(figure -> {
                    Map<String, Object> row = new LinkedHashMap<>();
                    row.put("key", figure.getKey());
                    row.put(unit, figure.getValue());
                    return row;
                })
                .toList();
    }
}
