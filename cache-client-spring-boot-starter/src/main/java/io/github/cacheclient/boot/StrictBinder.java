package io.github.cacheclient.boot;

import io.github.cacheclient.Strategy;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.ConfigurableEnvironment;

/** Binds the properties with Boot's binder, refusing what it would ignore and adding the fix to what it refuses. */
final class StrictBinder implements BindHandler {

    private StrictBinder() {}

    static CacheClientProperties bind(ConfigurableEnvironment environment) {
        Bindable<CacheClientProperties> target = Bindable.of(CacheClientProperties.class);
        CacheClientProperties properties = Binder.get(environment)
                .bind(CacheClientProperties.PREFIX, target, new StrictBinder())
                .orElseGet(() -> new Binder().bindOrCreate(CacheClientProperties.PREFIX, target));
        new SettingNames(properties).refuseOthersIn(environment);
        return properties;
    }

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        Class<?> type = target.getType().toClass();
        if (!(error instanceof BindException) && (type.isRecord() || type == Map.class)) {
            return null; // A group was given a value, which SettingNames refuses unless it is empty.
        }
        ConfigurationProperty property = context.getConfigurationProperty();
        if (property != null && type == Strategy.class) {
            throw new BadSettingException(name, property.getValue(), "use pass-through, mutex or logical-expire");
        }
        if (property != null && type == Boolean.class) {
            throw new BadSettingException(name, property.getValue(), "use true or false");
        }
        throw error;
    }
}
