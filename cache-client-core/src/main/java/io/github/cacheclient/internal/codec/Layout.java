package io.github.cacheclient.internal.codec;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.objenesis.ObjenesisStd;
import org.springframework.objenesis.instantiator.ObjectInstantiator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The instance fields of a class that is not the JDK's. */
public final class Layout {
    private static final String PROTOBUF = "com.google.protobuf.MessageLite";
    private static final Map<String, Integer> HOOK_PARAMETERS =
            Map.of("writeObject", 1, "readObject", 1, "writeExternal", 1, "writeReplace", 0, "readResolve", 0);

    private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            return new Layout(type);
        }
    };

    /** A field, and its name in JSON. */
    public record Slot(String name, Field field) {
        public @Nullable Object get(Object owner) {
            return ReflectionUtils.getField(field, owner);
        }

        public void set(Object owner, @Nullable Object value) {
            ReflectionUtils.setField(field, owner, value);
        }
    }

    private final Class<?> type;
    private final List<Slot> stored = new ArrayList<>();
    private final List<Slot> nested = new ArrayList<>();
    private final List<Slot> all = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private final @Nullable String problem;
    private final List<String> serializationHooks;
    private final boolean protobuf;
    private final boolean interned;

    // Made on first use. Threads that race make equivalent ones.
    private volatile @Nullable ObjectInstantiator<?> allocator;
    private volatile @Nullable MethodHandle shallowCopy;

    private Layout(Class<?> type) {
        this.type = type;
        this.serializationHooks = findSerializationHooks(type);
        this.protobuf =
                LazyState.supertypes(type).anyMatch(parent -> parent.getName().equals(PROTOBUF));
        String found = null;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())) {
                    continue;
                }
                if (field.isSynthetic() && Modifier.isFinal(field.getModifiers())) {
                    found =
                            "an inner class that refers to its surroundings. Make the class static, or copy the data into a DTO";
                } else if (Kind.isJdk(owner)) {
                    found = "whose superclass " + owner.getName() + " keeps its state to itself. "
                            + UnstorableValue.LEAVE_OUT;
                } else if (!field.trySetAccessible()) {
                    found = "whose module does not open " + owner.getPackageName()
                            + " to CacheClient. Open it with --add-opens";
                } else {
                    add(field);
                }
            }
        }
        if (type.isHidden()) {
            found = "a lambda. " + UnstorableValue.LEAVE_OUT;
        } else if (Proxy.isProxyClass(type)) {
            found = "a proxy, such as an interface projection. Return a class or a record instead";
        } else if (found == null && (protobuf || serializesTransients())) {
            found = "which serializes itself. Use format auto without interop, or copy the data into a DTO";
        }
        this.problem = found;
        this.interned = (serializationHooks.contains("writeReplace") || serializationHooks.contains("readResolve"))
                && !type.isInterface()
                && ClassUtils.getMethod(type, "equals", Object.class).getDeclaringClass() == Object.class;
    }

    private static List<String> findSerializationHooks(Class<?> type) {
        return Stream.<Class<?>>iterate(type, owner -> owner != null && !Kind.isJdk(owner), Class::getSuperclass)
                .filter(owner -> Serializable.class.isAssignableFrom(type))
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
                .filter(method -> HOOK_PARAMETERS.getOrDefault(method.getName(), -1) == method.getParameterCount())
                .map(Method::getName)
                .sorted()
                .toList();
    }

    /** There {@code transient} marks the content, as in Guava's multimaps, and not something to leave out. Weavers' fields start with $. */
    private boolean serializesTransients() {
        return all.stream()
                        .anyMatch(slot -> Modifier.isTransient(slot.field().getModifiers())
                                && !slot.name().startsWith("$"))
                && serializationHooks.contains("writeObject");
    }

    public static Layout of(Class<?> type) {
        return LAYOUTS.get(type);
    }

    private void add(Field field) {
        String name = field.getName();
        while (positions.containsKey(name)) {
            name = "super." + name;
        }
        Slot slot = new Slot(name, field);
        all.add(slot);
        if (!Modifier.isTransient(field.getModifiers()) && !field.isSynthetic()) {
            positions.put(name, stored.size());
            stored.add(slot);
            if (!Scalars.isAlwaysImmutable(field.getType())) {
                nested.add(slot);
            }
        }
    }

    /** Whether the fields are the whole of an instance's state. */
    public boolean isComplete() {
        return problem == null;
    }

    /** Returns this layout, or throws if its fields are not the whole of an instance's state. */
    public Layout complete() {
        if (problem != null) {
            throw new UnstorableValue("holds a " + type.getName() + ", " + problem);
        }
        return this;
    }

    /** The names of the methods by which the class takes part in Java serialization. */
    public List<String> serializationHooks() {
        return serializationHooks;
    }

    /** Whether the class has such methods. The binary form runs them. */
    public boolean serializesItself() {
        return !serializationHooks.isEmpty();
    }

    /** Whether instances are compared by identity, and rely on Java serialization to find themselves again. */
    public boolean isInterned() {
        return interned;
    }

    public boolean isProtobuf() {
        return protobuf;
    }

    /** The fields that go to Redis, the class's own before those that it inherits. */
    public List<Slot> stored() {
        return stored;
    }

    /** The stored fields that may hold more than a scalar. */
    public List<Slot> nested() {
        return nested;
    }

    /** The stored fields and the transient ones. */
    public List<Slot> all() {
        return all;
    }

    /** Each name's index in {@link #stored}. */
    public Map<String, Integer> positions() {
        return positions;
    }

    /** Returns what makes an instance without running a constructor. */
    public ObjectInstantiator<?> allocator() {
        ObjectInstantiator<?> known = allocator;
        if (known == null) {
            known = new ObjenesisStd(false).getInstantiatorOf(type);
            allocator = known;
        }
        return known;
    }

    /** Returns {@code (Object source) -> Object}, which the JIT compiles to an allocation and plain field moves. */
    public MethodHandle shallowCopy() {
        MethodHandle known = shallowCopy;
        if (known == null) {
            try {
                MethodHandle target = MethodHandles.dropArguments(MethodHandles.identity(type), 1, type);
                known = MethodHandles.foldArguments(MethodHandles.foldArguments(target, copyOf(all)), blank())
                        .asType(MethodType.methodType(Object.class, Object.class));
            } catch (ReflectiveOperationException e) {
                throw UnstorableValue.behind(e, "has fields that cannot be set");
            }
            shallowCopy = known;
        }
        return known;
    }

    /** The constructor without parameters is the faster way, where there is one. */
    private MethodHandle blank() throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 && constructor.trySetAccessible()) {
                // If it throws, it does so here, and the value is decoded for each caller instead.
                constructor.newInstance();
                return MethodHandles.lookup().unreflectConstructor(constructor);
            }
        }
        return MethodHandles.lookup()
                .findVirtual(ObjectInstantiator.class, "newInstance", MethodType.methodType(Object.class))
                .bindTo(allocator())
                .asType(MethodType.methodType(type));
    }

    private MethodHandle copyOf(List<Slot> slots) throws IllegalAccessException {
        MethodType signature = MethodType.methodType(void.class, type, type);
        if (slots.isEmpty()) {
            return MethodHandles.empty(signature);
        }
        if (slots.size() == 1) {
            Field field = slots.get(0).field();
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            return MethodHandles.filterArguments(lookup.unreflectSetter(field), 1, lookup.unreflectGetter(field))
                    .asType(signature);
        }
        int half = slots.size() / 2;
        return MethodHandles.foldArguments(copyOf(slots.subList(half, slots.size())), copyOf(slots.subList(0, half)));
    }
}
