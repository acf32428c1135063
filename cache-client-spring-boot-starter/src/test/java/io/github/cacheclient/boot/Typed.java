package io.github.cacheclient.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.extension.ClientExtension;
import java.io.IOException;
import java.util.Map;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Reads settings as the auto-configuration does, without the cost of an application context. */
final class Typed {
    private Typed() {}

    static ClientExtension yaml(String text) throws IOException {
        return withVariables(text, Map.of());
    }

    static ClientExtension withVariables(String yaml, Map<String, Object> variables) throws IOException {
        return read(new YamlPropertySourceLoader(), yaml, variables);
    }

    static ClientExtension properties(String text) throws IOException {
        return read(new PropertiesPropertySourceLoader(), text, Map.of());
    }

    private static ClientExtension read(PropertySourceLoader loader, String file, Map<String, Object> variables)
            throws IOException {
        ConfigurableEnvironment environment = new AbstractEnvironment() {};
        environment.getPropertySources().addLast(new SystemEnvironmentPropertySource("systemEnvironment", variables));
        loader.load("application", new ByteArrayResource(file.getBytes(UTF_8)))
                .forEach(environment.getPropertySources()::addLast);
        CacheClientBuilder builder = CacheClient.disabledBuilder();
        StrictBinder.bind(environment).applyTo(builder, name -> name);
        try (CacheClient client = builder.build()) {
            return client.extension();
        }
    }
}
