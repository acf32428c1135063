package io.github.cacheclient.boot.observe;

import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;

/**
 * Keeps the admin endpoint off by default on Boot 4, which ignores {@code enableByDefault}. Its replacement,
 * {@code defaultAccess}, cannot be compiled against Boot 2.7. Once one of these properties has a value, Boot decides by
 * the properties and not by the annotation.
 */
final class AdminAccessIsConfigured extends SpringBootCondition {
    private static final List<String> PROPERTIES = List.of(
            "management.endpoint." + CacheClientAdminEndpoint.ID + ".access",
            "management.endpoint." + CacheClientAdminEndpoint.ID + ".enabled",
            "management.endpoints.access.default",
            "management.endpoints.enabled-by-default");

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return PROPERTIES.stream()
                .filter(name -> StringUtils.hasText(context.getEnvironment().getProperty(name)))
                .findFirst()
                .map(name -> ConditionOutcome.match(name + " is set"))
                .orElseGet(() -> ConditionOutcome.noMatch("none of " + PROPERTIES + " is set"));
    }
}
