package io.github.cacheclient.internal.codec.binary;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.Shape;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The types that a reader may instantiate: those that its declared types reach, and those that its own writes have
 * held. Nothing that is read from Redis is ever added. Thread-safe.
 */
public final class KnownTypes {
    /** How many bits of a type's id fit in the mark of JSON. */
    public static final int HINT_BITS = 20;

    private static final int MAX_GENERIC_TYPES = 4096;

    private final Set<Type> learned = ConcurrentHashMap.newKeySet();
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final Set<Long> fingerprints = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Type> classesByHint = new ConcurrentHashMap<>();
    private final Map<Integer, Type> writtenByHint = new ConcurrentHashMap<>();

    KnownTypes() {
        Scalars.classes().forEach(type -> {
            names.add(type.getName());
            classesByHint.put(hintOf(type), type);
        });
        names.add(AbstractMap.SimpleEntry.class.getName());
    }

    /** Returns a hash of a type's name, type arguments included. */
    public static long idOf(Type type) {
        return Shape.hash(type.getTypeName());
    }

    public static int hintOf(Type type) {
        return (int) (idOf(type) >>> (Long.SIZE - HINT_BITS));
    }

    /** Allows JSON that was written as this type to be read through any declared type that describes it. */
    public void wrote(Type type, int hint) {
        if (!writtenByHint.containsKey(hint)) {
            if (writtenByHint.size() >= MAX_GENERIC_TYPES) {
                writtenByHint.clear();
            }
            writtenByHint.put(hint, type);
        }
    }

    /** Returns the type that a mark hints at, if it is known. The mark's shape says whether the guess was right. */
    public @Nullable Type hintedAt(int hint) {
        return writtenByHint.getOrDefault(hint, classesByHint.get(hint));
    }

    /** Allows the classes that a type mentions, those of their fields, and the subtypes that they list. */
    public void learn(Type root) {
        if (learned.contains(root)) {
            return;
        }
        Set<Type> reached = new HashSet<>();
        Deque<Type> next = new ArrayDeque<>(List.of(root));
        while (!next.isEmpty()) {
            Type type = next.pop();
            if (!learned.contains(type) && reached.add(type)) {
                try {
                    reach(type, next);
                } catch (LinkageError | TypeNotPresentException missing) {
                    // A class that needs an absent library has no instances here.
                }
            }
        }
        // Only now, so that no other thread takes a type for learned before its parts are.
        reached.stream().filter(Class.class::isInstance).forEach(learned::add);
    }

    private void reach(Type type, Deque<Type> next) {
        if (type instanceof ParameterizedType generic) {
            next.add(generic.getRawType());
            Collections.addAll(next, generic.getActualTypeArguments());
        } else if (type instanceof GenericArrayType array) {
            next.add(array.getGenericComponentType());
        } else if (type instanceof WildcardType wildcard) {
            Collections.addAll(next, wildcard.getUpperBounds());
        } else if (type instanceof TypeVariable<?> variable) {
            Collections.addAll(next, variable.getBounds());
        } else if (type instanceof Class<?> plain) {
            names.add(plain.getName());
            if (plain.isArray()) {
                next.add(plain.getComponentType());
            } else if (!Kind.isJdk(plain)) {
                fingerprints.add(ClassTraits.fingerprintOf(plain));
                classesByHint.put(hintOf(plain), plain);
                reachMembers(plain, next);
            }
        }
    }

    private static void reachMembers(Class<?> type, Deque<Type> next) {
        Stream.ofNullable(type.getGenericSuperclass()).forEach(next::add);
        Stream.ofNullable(type.getPermittedSubclasses()).flatMap(Stream::of).forEach(next::add);
        listedOn(type).forEach(next::add);
        if (Layout.of(type).isProtobuf()) {
            next.addAll(Protobuf.typesIn(type));
        } else if (!type.isEnum()) {
            for (Slot slot : Layout.of(type).stored()) {
                next.add(slot.field().getGenericType());
                listedOn(slot.field()).forEach(next::add);
            }
        }
    }

    private static Stream<Class<?>> listedOn(AnnotatedElement element) {
        return Stream.ofNullable(element.getAnnotation(JsonSubTypes.class))
                .flatMap(subtypes -> Stream.of(subtypes.value()))
                .map(JsonSubTypes.Type::value);
    }

    /** Allows a class that Fory met inside a value of our own, such as the stand-in that another class writes. */
    void learnName(String name) {
        names.add(name);
    }

    boolean allows(String name) {
        return names.contains(name);
    }

    boolean hasFingerprint(long fingerprint) {
        return fingerprints.contains(fingerprint);
    }
}
