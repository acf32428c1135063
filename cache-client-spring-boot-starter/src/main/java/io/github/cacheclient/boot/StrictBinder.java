package io.github.cacheclient.boot;

import static io.github.cacheclient.boot.CacheClientProperties.PREFIX;

import io.github.cacheclient.Strategy;
import io.github.cacheclient.ValueFormat;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.unit.DataSize;

/**
 * Binds the properties with Boot's binder, and refuses the names that it would ignore. Each value is read by its
 * {@link Notation}, because Boot's own conversion reads {@code ttl: 30} as 30 ms and {@code 1.5} as the count 1.
 */
final class StrictBinder implements BindHandler {
    private static final Map<Class<?>, Notation<?>> BY_TYPE = Map.of(
            Duration.class, Notation.DURATION,
            Double.class, Notation.SHARE,
            Integer.class, Notation.COUNT,
            DataSize.class, Notation.SIZE,
            Boolean.class, Notation.FLAG,
            Strategy.class, Notation.STRATEGY,
            ValueFormat.class, Notation.FORMAT);

    /** These take precedence, and go by the last part of a name. A password has no notation, and is taken as it is. */
    private static final Map<String, Notation<?>> BY_NAME = Map.of(
            "maxstale", Notation.DURATION_OR_UNLIMITED,
            "keyprefix", Notation.KEY_PREFIX,
            "namespace", Notation.NAMESPACE);

    private final Map<ConfigurationPropertyName, Notation<?>> notations = new HashMap<>();
    private final Map<String, Given> given = new LinkedHashMap<>();

    private StrictBinder() {}

    static ClientSettings bind(ConfigurableEnvironment environment) {
        StrictBinder handler = new StrictBinder();
        Bindable<CacheClientProperties> target = Bindable.of(CacheClientProperties.class);
        CacheClientProperties properties = Binder.get(environment)
                .bind(PREFIX, target, handler)
                .orElseGet(() -> new Binder().bindOrCreate(PREFIX, target));
        new SettingNames(properties).refuseOthersIn(environment);
        return new ClientSettings(properties, handler.given);
    }

    /** Asks Boot for the value unconverted, if a notation is to read it. */
    @Override
    @SuppressWarnings("unchecked") // onSuccess puts a value of the target's own type in its place.
    public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        Class<?> type = target.getType().toClass();
        if (isGroup(type)) {
            return target;
        }
        notations.computeIfAbsent(
                name,
                unseen -> BY_NAME.getOrDefault(
                        name.getLastElement(ConfigurationPropertyName.Form.UNIFORM), BY_TYPE.get(type)));
        return notations.containsKey(name) ? (Bindable<T>) Bindable.of(Object.class) : target;
    }

    /** An empty value counts as unset, as it does in Boot. */
    @Override
    public @Nullable Object onSuccess(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        if (isGroup(target.getType().toClass())) {
            return result;
        }
        String text = result.toString();
        Notation<?> notation = notations.get(name);
        if (Notation.bare(text).isEmpty() && !name.isLastElementIndexed()) {
            return null;
        }
        ConfigurationProperty property = context.getConfigurationProperty();
        if (property != null) { // A list whose items are given one by one has no property of its own.
            given.put(SettingNames.relaxed(name.toString()), new Given(name.toString(), text, isVariable(property)));
        }
        if (result instanceof List<?> tags) {
            return tags.stream()
                    .map(tag -> read(name, tag.toString(), Notation.TAG))
                    .toList();
        }
        return notation == null ? text : read(name, text, notation);
    }

    private static Object read(ConfigurationPropertyName name, String text, Notation<?> notation) {
        Object value = notation.read(text);
        if (value == null) {
            throw new BadSettingException(name, text, notation.fixFor(text));
        }
        return value;
    }

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        if (!(error instanceof BindException) && isGroup(target.getType().toClass())) {
            return null; // A group was given a value, which SettingNames refuses unless it is empty.
        }
        throw error;
    }

    private static boolean isGroup(Class<?> type) {
        return type.isRecord() || type == Map.class;
    }

    private static boolean isVariable(ConfigurationProperty property) {
        ConfigurationPropertySource source = property.getSource();
        return source != null && source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
    }

    /**
     * A setting that the application gave.
     *
     * @param text its value as it was typed
     * @param variable whether it came from an environment variable
     */
    record Given(String name, String text, boolean variable) {}
}
