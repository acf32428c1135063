package io.github.cacheclient.internal.format;

import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.binary.BinaryCodec;
import io.github.cacheclient.internal.codec.hutool.HutoolCodec;
import io.github.cacheclient.internal.codec.json.JacksonCodec;
import java.lang.ref.WeakReference;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.util.ClassUtils;

/** One client's {@link StoredFormat}s. Thread-safe. */
public final class StoredFormats {
    private static final int MAX_TYPES = 4096;

    private final CacheCodec codec;
    private final boolean interop;
    /** The loader of the classes that values hold where the declared type mentions none that is reloaded. */
    private final ClassLoader usualLoader = Objects.requireNonNull(ClassUtils.getDefaultClassLoader());
    /** Only the formats of a loader's types keep its codec, so that a discarded loader can be unloaded. */
    private final Map<ClassLoader, WeakReference<BinaryCodec>> binaryCodecs = new WeakHashMap<>();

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
        this.interop = interop;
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
        Optional<Class<?>> owner = Declared.classesIn(type)
                .filter(mentioned -> !ClassUtils.isCacheSafe(mentioned, StoredFormats.class.getClassLoader()))
                .findFirst();
        Map<Type, StoredFormat<?>> home = owner.map(reloadable::get).orElse(types);
        if (home.size() >= MAX_TYPES) {
            home.clear();
        }
        return home.computeIfAbsent(
                type, key -> create(key, owner.map(Class::getClassLoader).orElse(usualLoader)));
    }

    private StoredFormat<Object> create(Type type, ClassLoader loader) {
        TextLayout layout = new TextLayout(type);
        boolean hutool = codec instanceof HutoolCodec;
        MarkedEntries<Object> marked = hutool || codec instanceof JacksonCodec
                ? new MarkedEntries<>(
                        type, layout, binaryCodec(loader), other -> of(other).json())
                : null;
        CacheCodec.Binding<Object> binding = marked == null || hutool ? codec.bind(type) : marked.json();
        return new StoredFormat<>(
                new StoredFormat.Entries<>(type, new UnmarkedEntries<>(layout, binding), marked, interop || hutool));
    }

    private synchronized BinaryCodec binaryCodec(ClassLoader loader) {
        WeakReference<BinaryCodec> reference = binaryCodecs.get(loader);
        BinaryCodec binary = reference == null ? null : reference.get();
        if (binary == null) {
            binary = new BinaryCodec(loader);
            binaryCodecs.put(loader, new WeakReference<>(binary));
        }
        return binary;
    }
}
