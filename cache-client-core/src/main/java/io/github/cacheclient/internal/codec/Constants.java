package io.github.cacheclient.internal.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the {@code static final} field that holds an object, such as a Kotlin {@code object} or {@code Sort.UNSORTED}.
 * Programs compare these with {@code ==}, so they are stored by name, along with a hash of their {@link ConstantState}.
 *
 * <p>The JVM cannot list the fields that refer to an object, so the search covers the classes that are <i>near</i> those
 * that it has met: their supertypes, and every class that is declared in the same top-level class as one of those.
 * Thread-safe. It takes no lock, because reading a field may run a static initialiser.
 */
public final class Constants {

    private static final ClassValue<List<Field>> FIELDS_NEAR = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            Set<Class<?>> near = new HashSet<>();
            LazyState.supertypes(type).forEach(parent -> addNest(parent, near));
            return near.stream().flatMap(Constants::staticFinalFields).toList();
        }
    };

    private static final ClassValue<Constants> OWN = new ClassValue<>() {
        @Override
        protected Constants computeValue(Class<?> type) {
            Constants own = new Constants(null);
            own.meet(type);
            return own;
        }
    };

    /** The names of one class's constant instances, as found among a given number of fields. */
    private record Index(int fieldCount, IdentityHashMap<Object, String> names) {}

    private final Map<String, Field> fields = new ConcurrentHashMap<>();
    private final Map<Class<?>, Index> indexes = new ConcurrentHashMap<>();

    /** The declared type, until the first search has loaded and met the classes that it reaches. */
    private volatile @Nullable Type unmet;

    private Constants(@Nullable Type unmet) {
        this.unmet = unmet;
    }

    /** Returns the constants near one class, for instances of that class. JSON can name only these. */
    public static Constants of(Class<?> type) {
        return OWN.get(type);
    }

    /** Starts a search from the classes that a declared type reaches. It grows with the classes that it is asked about. */
    public static Constants reachedBy(Type declared) {
        return new Constants(declared);
    }

    private static void addNest(Class<?> type, Set<Class<?>> near) {
        if (Kind.isJdk(type) || type.isHidden() || !near.add(type)) {
            return;
        }
        try {
            Stream.of(type.getDeclaredClasses()).forEach(nested -> addNest(nested, near));
            Stream.ofNullable(type.getEnclosingClass())
                    .flatMap(LazyState::supertypes)
                    .forEach(enclosing -> addNest(enclosing, near));
        } catch (LinkageError unreadable) {
            // A neighbouring class may mention an optional library, or belong to another class loader.
        }
    }

    private static Stream<Field> staticFinalFields(Class<?> owner) {
        try {
            return Stream.of(owner.getDeclaredFields())
                    .filter(field -> Modifier.isStatic(field.getModifiers())
                            && Modifier.isFinal(field.getModifiers())
                            && !field.isSynthetic()
                            && !Scalars.isImmutable(field.getType())
                            && field.trySetAccessible());
        } catch (LinkageError unreadable) {
            return Stream.empty();
        }
    }

    /** Extends the search to the classes near this one. */
    private void meet(Class<?> type) {
        if (!Kind.isJdk(type) && !type.isArray()) {
            FIELDS_NEAR
                    .get(type)
                    .forEach(field -> fields.put(field.getDeclaringClass().getName() + "." + field.getName(), field));
        }
    }

    /** The number of fields that are searched. If it grows during a walk, that walk may have passed a constant by. */
    public int fieldCount() {
        Type declared = unmet;
        if (declared != null) {
            ReachedClasses.of(declared, type -> false).forEach(this::meet);
            unmet = null;
        }
        return fields.size();
    }

    /** Returns null unless the value is a constant. */
    public @Nullable String nameOf(Object value) {
        Index index = indexes.get(value.getClass());
        if (index == null || index.fieldCount != fields.size()) {
            index = index(value.getClass());
        }
        return index.names.isEmpty() ? null : index.names.get(value);
    }

    /** Reads only the fields that could hold an instance of the class, so as to initialise few classes. */
    private Index index(Class<?> type) {
        meet(type);
        Index index = new Index(fieldCount(), new IdentityHashMap<>(2));
        boolean settled = true;
        for (Map.Entry<String, Field> field : new TreeMap<>(hasIdentity(type) ? fields : Map.of()).entrySet()) {
            if (field.getValue().getType().isAssignableFrom(type)) {
                Object value = valueOf(field.getValue());
                // A field is null while its class is being initialised.
                settled &= value != null;
                if (type.isInstance(value) && !Containers.isSharedEmpty(value)) {
                    index.names.putIfAbsent(value, field.getKey());
                }
            }
        }
        if (settled) {
            indexes.put(type, index);
        }
        return index;
    }

    /** Single values, such as text and dates, are compared with {@code equals}. */
    private static boolean hasIdentity(Class<?> type) {
        Kind kind = Kind.of(type);
        return (kind != Kind.LEAF && kind != Kind.OPTIONAL)
                || type == Object.class
                || type.isHidden()
                || (Enum.class.isAssignableFrom(type) && !Scalars.isImmutable(type));
    }

    /** Returns the field itself if its class cannot be initialised, and so holds nothing. */
    private static @Nullable Object valueOf(Field field) {
        try {
            return ReflectionUtils.getField(field, null);
        } catch (LinkageError failedToInitialise) {
            return field;
        }
    }

    /** Returns a constant, which may also be near one of the given classes. */
    public Object named(String name, Class<?>... near) {
        if (fieldCount() == 0 || !fields.containsKey(name)) {
            Stream.of(near).forEach(this::meet);
        }
        Field field = fields.get(name);
        Object value = field == null ? null : valueOf(field);
        if (value == null || value == field) {
            throw new UnstorableValue("names a constant that this instance does not have");
        }
        return value;
    }
}
