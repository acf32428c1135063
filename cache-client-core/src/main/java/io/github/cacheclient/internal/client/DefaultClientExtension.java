package io.github.cacheclient.internal.client;

import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.KeyTools;
import io.github.cacheclient.extension.RegionExtension;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.format.StoredFormats;
import io.github.cacheclient.internal.region.Policy;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** What the starter sees of a client. */
final class DefaultClientExtension implements ClientExtension {
    private final ClientAssembly client;
    private final StoredFormats formats;

    DefaultClientExtension(ClientAssembly client, StoredFormats formats) {
        this.client = client;
        this.formats = formats;
    }

    @Override
    public boolean enabled() {
        return client.config.template() != null;
    }

    @Override
    public @Nullable RedisConnectionFactory connectionFactory() {
        StringRedisTemplate template = client.config.template();
        return template == null ? null : template.getConnectionFactory();
    }

    @Override
    public Duration lease() {
        return client.config.lease();
    }

    @Override
    public Duration redisTimeout() {
        return client.config.redisTimeout();
    }

    @Override
    public Duration outageTtl() {
        return client.config.outageTtl();
    }

    @Override
    public boolean interop() {
        return client.config.interop();
    }

    @Override
    public List<RegionReport> regions() {
        return client.regions.all();
    }

    @Override
    public void awaitWriteBacks() {
        client.redis.awaitBacklog();
    }

    @Override
    public KeyTools keyTools() {
        return new DefaultKeyTools(client);
    }

    @Override
    public void onRegion(Consumer<RegionReport> listener) {
        client.regions.onRegion(listener);
    }

    @Override
    public <V> RegionExtension<V> region(String name, String keyPrefix, Type type) {
        return new DefaultRegionExtension<>(
                new Calls<Object, V>(client, Policy.of(client.regions.of(name, keyPrefix), formats.<V>of(type))));
    }
}
