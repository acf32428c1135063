package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.JdkValues;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.ReachedClasses;
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.Shape;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.lang.reflect.Type;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The types that a reader may instantiate: those that its declared types reach, and those that its own writes have
 * held. Nothing that is read from Redis is ever added. Thread-safe.
 */
public final class KnownTypes {
    /** How many bits of a type's id fit in the mark of JSON. */
    public static final int HINT_BITS = 20;

    private static final int MAX_GENERIC_TYPES = 4096;

    private final Set<Class<?>> learned = ConcurrentHashMap.newKeySet();
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final Map<Long, Class<?>> classesByFingerprint = new ConcurrentHashMap<>();
    private final Map<Integer, Type> classesByHint = new ConcurrentHashMap<>();
    private final Map<Integer, Type> writtenByHint = new ConcurrentHashMap<>();

    KnownTypes() {
        Scalars.classes().forEach(type -> {
            names.add(type.getName());
            classesByHint.put(hintOf(type), type);
        });
        names.add(AbstractMap.SimpleEntry.class.getName());
        JdkValues.classes().forEach(type -> names.add(type.getName()));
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
        if (root instanceof Class<?> plain && learned.contains(plain)) {
            return;
        }
        Set<Class<?>> reached = ReachedClasses.of(root, learned::contains);
        for (Class<?> type : reached) {
            names.add(type.getName());
            if (!type.isArray() && !Kind.isJdk(type)) {
                try {
                    classesByFingerprint.put(ClassTraits.fingerprintOf(type), type);
                    classesByHint.put(hintOf(type), type);
                } catch (LinkageError | TypeNotPresentException missing) {
                    // A class that needs an absent library has no instances here.
                }
            }
        }
        // Only now, so that no other thread takes a class for learned before its parts are.
        learned.addAll(reached);
    }

    /** Allows a class that Fory met inside a value of our own, such as the stand-in that another class writes. */
    void learnName(String name) {
        names.add(name);
    }

    boolean allows(String name) {
        return names.contains(name);
    }

    Class<?> withFingerprint(long fingerprint) {
        Class<?> type = classesByFingerprint.get(fingerprint);
        if (type == null) {
            throw new UnstorableValue("holds a class that has changed, or that this instance has not met");
        }
        return type;
    }
}
