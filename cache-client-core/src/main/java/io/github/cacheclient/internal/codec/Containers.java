package io.github.cacheclient.internal.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.LinkedCaseInsensitiveMap;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** What a collection or a map must keep when it comes back as another class. */
public final class Containers {
    /** These come back as themselves from a binary value, since callers use more of them than List, Set or Map. */
    @SuppressWarnings("JdkObsolete")
    private static final Map<Class<?>, Supplier<Object>> KEPT = Map.of(
            LinkedList.class, LinkedList::new,
            ArrayDeque.class, ArrayDeque::new,
            CopyOnWriteArrayList.class, CopyOnWriteArrayList::new,
            ConcurrentHashMap.class, ConcurrentHashMap::new);

    /** The containers of the JDK, Kotlin and Guava, whose fields only serve their content. */
    private static final Pattern STANDARD = Pattern.compile("(java|kotlin|com\\.google)\\.");

    /** The classes of the empty containers that those libraries hand to every caller. */
    private static final Pattern SHARED_EMPTY = Pattern.compile(
            "java\\.util\\.(Immutable)?Collections\\$(Empty|List|Set|Map)|kotlin\\.collections\\.Empty|com\\.google\\..*(Immutable|protobuf)");

    private static final ClassValue<Boolean> CUSTOM = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            Class<?> base = type;
            while (!Kind.isJdk(base)) {
                base = base.getSuperclass();
            }
            boolean extendsContainer = base != Object.class && !Modifier.isAbstract(base.getModifiers());
            return !type.isAnonymousClass()
                    && !LazyState.isLazy(type)
                    && !STANDARD.matcher(type.getName()).lookingAt()
                    && (extendsContainer
                            || type.isRecord()
                            || ClassUtils.hasConstructor(type)
                            || Layout.of(type).stored().stream().anyMatch(slot -> isExposed(slot.field())));
        }
    };

    private Containers() {}

    /**
     * Whether callers may use a container's own class, as with PageHelper's {@code Page}, which is an ArrayList with a
     * total. Such a class extends one of the JDK's containers, has a public default constructor, or shows a field to
     * its callers. Views, immutable collections and an ORM's collections only stand for their content.
     */
    public static boolean isCustom(Object container) {
        return !Kind.isJdk(container.getClass()) && CUSTOM.get(container.getClass());
    }

    private static boolean isExposed(Field field) {
        String name = StringUtils.capitalize(field.getName());
        Set<String> getters = Set.of("get" + name, "is" + name, StringUtils.uncapitalize(name));
        return !field.getName().matches("size|comparator|keySet|values|entrySet")
                && (Modifier.isPublic(field.getModifiers())
                        || Stream.of(field.getDeclaringClass().getDeclaredMethods())
                                .anyMatch(method -> getters.contains(method.getName())
                                        && method.getParameterCount() == 0
                                        && !Modifier.isPrivate(method.getModifiers())));
    }

    /** Whether a value is an empty container such as {@code List.of()}, which is nobody's own constant. */
    static boolean isSharedEmpty(Object value) {
        return SHARED_EMPTY.matcher(value.getClass().getName()).lookingAt()
                && (value instanceof Collection<?> values
                        ? values.isEmpty()
                        : value instanceof Map<?, ?> map && map.isEmpty());
    }

    /**
     * Returns a plain container's content in a library's class, such as Guava's {@code ImmutableList}, or null if that
     * class has no factory that keeps the content and its order.
     */
    public static @Nullable Object copyInto(Class<?> wanted, Object plain) {
        List<?> content = contentOf(plain);
        if (content == null || Kind.isJdk(wanted) || Kind.of(wanted) != Kind.of(plain.getClass())) {
            return null;
        }
        for (Method factory : wanted.getDeclaredMethods()) {
            if (factory.getName().matches("copyOf|create")
                    && Modifier.isStatic(factory.getModifiers())
                    && factory.getReturnType() == wanted
                    && factory.getParameterCount() == 1
                    && factory.getParameterTypes()[0].isInstance(plain)
                    && factory.trySetAccessible()) {
                Object copy = Objects.requireNonNull(ReflectionUtils.invokeMethod(factory, null, plain));
                boolean same = (copy instanceof Set) == (plain instanceof Set) && content.equals(contentOf(copy));
                return same ? copy : null;
            }
        }
        return null;
    }

    private static @Nullable List<?> contentOf(Object value) {
        if (value instanceof Map<?, ?> map) {
            return new ArrayList<>(map.entrySet());
        }
        return value instanceof Collection<?> values ? new ArrayList<>(values) : null;
    }

    /** Returns an empty, changeable container of the JDK's that can stand for the given one. */
    public static Object emptyLike(Object container) {
        Supplier<Object> kept = KEPT.get(container.getClass());
        if (kept != null) {
            return kept.get();
        } else if (container instanceof SortedSet<?> set) {
            return new TreeSet<>(set.comparator());
        } else if (container instanceof SortedMap<?, ?> map) {
            return new TreeMap<>(map.comparator());
        }
        return container instanceof Map
                ? new LinkedHashMap<>()
                : container instanceof Set ? new LinkedHashSet<>() : new ArrayList<>();
    }

    /** Whether both are maps, both are sets, or both are other collections, of which a list stays a list. */
    public static boolean sameSort(Object value, Object back) {
        return Kind.of(value.getClass()) == Kind.of(back.getClass())
                && (value instanceof Set) == (back instanceof Set)
                && (!(value instanceof List) || back instanceof List);
    }

    /** Whether the second container orders and finds its keys as the first does. */
    public static boolean sameRules(Object value, Object back) {
        if (value instanceof IdentityHashMap) {
            return back instanceof IdentityHashMap
                    && ((Map<?, ?>) value).keySet().equals(((Map<?, ?>) back).keySet());
        } else if (value instanceof LinkedCaseInsensitiveMap
                || value instanceof PriorityQueue
                || value instanceof PriorityBlockingQueue) {
            return value.getClass() == back.getClass();
        }
        Comparator<?> order = comparatorOf(value);
        // A linked set or map keeps a reversed order, and finds the same keys.
        boolean linked = back instanceof LinkedHashSet || back instanceof LinkedHashMap;
        Comparator<?> kept = linked ? Comparator.reverseOrder() : comparatorOf(back);
        return order == null || (kept != null && kept.getClass() == order.getClass());
    }

    public static @Nullable Comparator<?> comparatorOf(Object container) {
        if (container instanceof SortedSet<?> set) {
            return set.comparator();
        } else if (container instanceof PriorityQueue<?> queue) {
            return queue.comparator();
        }
        return container instanceof SortedMap<?, ?> map ? map.comparator() : null;
    }

    static boolean isOrdered(Object container) {
        return container instanceof LinkedHashSet
                || container instanceof LinkedHashMap
                || container instanceof SortedSet
                || container instanceof SortedMap;
    }

    static boolean findsItsKeys(Object container) {
        Collection<?> keys = container instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) container;
        return keys.stream().allMatch(keys::contains);
    }
}
