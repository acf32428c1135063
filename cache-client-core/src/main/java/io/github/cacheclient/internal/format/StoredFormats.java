package io.github.cacheclient.internal.format;

import io.github.cacheclient.CacheCodec;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** One client's {@link StoredFormat}s. Thread-safe. */
public final class StoredFormats {
    private static final int MAX_TYPES = 4096;

    private final CacheCodec codec;
    private final Map<Type, StoredFormat<?>> types = new ConcurrentHashMap<>();

    /** A type that mentions a class from a shorter-lived loader hangs off that class, and is unloaded with it. */
    private final ClassValue<Map<Type, StoredFormat<?>>> reloadable = new ClassValue<>() {
        @Override
        protected Map<Type, StoredFormat<?>> computeValue(Class<?> owner) {
            return new ConcurrentHashMap<>();
        }
    };

    /** Creates an empty set of types that share a codec. */
    public StoredFormats(CacheCodec codec) {
        this(codec, false);
    }

    /** Creates an empty set of types that share a codec. Under interop, what they write is text with no mark. */
    public StoredFormats(CacheCodec codec, boolean interop) {
        this.codec = codec;
    }

    /** Returns the one instance for a declared type. */
    @SuppressWarnings("unchecked")
    public <V> StoredFormat<V> of(Type type) {
        StoredFormat<?> known = types.get(type);
        return (StoredFormat<V>) (known != null ? known : find(type));
    }

    /** Returns the type to write a value as when the caller declared none, with type arguments read off its content. */
    public StoredFormat<Object> ofInstance(Object value) {
        return of(InstanceTypes.of(value));
    }

    private StoredFormat<?> find(Type type) {
        Map<Type, StoredFormat<?>> home = classesIn(type)
                .filter(mentioned -> !ClassUtils.isCacheSafe(mentioned, StoredFormats.class.getClassLoader()))
                .findFirst()
                .map(reloadable::get)
                .orElse(types);
        if (home.size() >= MAX_TYPES) {
            home.clear();
        }
        return home.computeIfAbsent(type, key -> new StoredFormat<>(key, codec.bind(key)));
    }

    private static Stream<Class<?>> classesIn(Type type) {
        if (type instanceof Class<?> plain) {
            return Stream.of(plain);
        } else if (type instanceof ParameterizedType generic) {
            return Stream.concat(Stream.of(generic.getRawType()), Arrays.stream(generic.getActualTypeArguments()))
                    .flatMap(StoredFormats::classesIn);
        } else if (type instanceof GenericArrayType array) {
            return classesIn(array.getGenericComponentType());
        }
        return type instanceof WildcardType wildcard ? classesIn(wildcard.getUpperBounds()[0]) : Stream.empty();
    }
}
