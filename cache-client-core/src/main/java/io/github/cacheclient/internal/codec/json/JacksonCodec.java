package io.github.cacheclient.internal.codec.json;

import io.github.cacheclient.CacheCodec;
import java.lang.reflect.Type;

/** The default codec. Each binding has a mapper to itself, so that Jackson's caches go when the type does. */
public final class JacksonCodec implements CacheCodec {
    /** Creates the codec. */
    public JacksonCodec() {}

    @Override
    public <V> JsonBinding<V> bind(Type type) {
        return new JsonBinding<>(type);
    }
}
