package io.github.cacheclient.internal.codec;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.ResolvedRecursiveType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.databind.util.LookupCache;
import io.github.cacheclient.internal.codec.Layout.Slot;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The type that is declared at one place in a value, with its type variables filled in. Thread-safe. */
public final class Declared {
    /** A field that may hold more than a scalar, and what is declared there. */
    public record Member(Slot slot, Declared declared) {}

    private final JavaType type;
    private final TypeFactory factory;
    /** Every type that the root has led to, so that a recursive type has few instances. */
    private final Map<JavaType, Declared> places;

    private final Map<Class<?>, List<Member>> members = new ConcurrentHashMap<>();
    private final Map<Class<?>, List<Declared>> arguments = new ConcurrentHashMap<>();

    private Declared(JavaType type, TypeFactory factory, Map<JavaType, Declared> places) {
        this.type = type;
        this.factory = factory;
        this.places = places;
    }

    public static Declared of(Type type) {
        TypeFactory factory = newTypeFactory();
        return new Declared(factory.constructType(type), factory, new ConcurrentHashMap<>());
    }

    /** Jackson's shared factory would keep the classes of a discarded class loader. */
    private static TypeFactory newTypeFactory() {
        LookupCache<Object, JavaType> ownTypes = new LRUMap<>(16, 200);
        return TypeFactory.defaultInstance().withCache(ownTypes);
    }

    /** In {@code Menu extends Tree<Menu>}, the argument is a placeholder that does not know its supertypes. */
    public static JavaType unfolded(JavaType type) {
        return type instanceof ResolvedRecursiveType recursive ? recursive.getSelfReferencedType() : type;
    }

    /** Returns the classes that a type names, in its arguments too. */
    public static Stream<Class<?>> classesIn(Type type) {
        if (type instanceof Class<?> plain) {
            return Stream.of(plain);
        } else if (type instanceof ParameterizedType generic) {
            return Stream.concat(Stream.of(generic.getRawType()), Arrays.stream(generic.getActualTypeArguments()))
                    .flatMap(Declared::classesIn);
        } else if (type instanceof GenericArrayType array) {
            return classesIn(array.getGenericComponentType());
        }
        return type instanceof WildcardType wildcard ? classesIn(wildcard.getUpperBounds()[0]) : Stream.empty();
    }

    private Declared place(JavaType declared) {
        return places.computeIfAbsent(unfolded(declared), key -> new Declared(key, factory, places));
    }

    public Class<?> raw() {
        return type.getRawClass();
    }

    public boolean admits(Object value) {
        return ClassUtils.isAssignableValue(raw(), value);
    }

    /** Returns what the elements of an array or a collection are declared as. */
    public Declared element() {
        return type.isArrayType() ? place(type.getContentType()) : argument(Iterable.class, 0);
    }

    /** Returns a type argument of a generic supertype, or {@code Object} if this type says nothing about it. */
    public Declared argument(Class<?> generic, int index) {
        List<Declared> known = arguments.computeIfAbsent(
                generic,
                key -> Stream.of(factory.findTypeParameters(type, key))
                        .map(this::place)
                        .toList());
        return index < known.size() ? known.get(index) : place(TypeFactory.unknownType());
    }

    /** Returns the members of a class that is found at this place. Transient ones count if it serializes itself. */
    public List<Member> members(Class<?> found) {
        return members.computeIfAbsent(found, key -> {
            JavaType whole = specialized(key);
            Layout layout = Layout.of(key);
            return (layout.serializesItself() ? layout.all() : layout.stored())
                    .stream()
                            .filter(slot ->
                                    !Scalars.isAlwaysImmutable(slot.field().getType()))
                            .map(slot -> member(
                                    slot, whole.findSuperType(slot.field().getDeclaringClass())))
                            .toList();
        });
    }

    private Member member(Slot slot, JavaType owner) {
        return new Member(slot, place(factory.resolveMemberType(slot.field().getGenericType(), owner.getBindings())));
    }

    private JavaType specialized(Class<?> found) {
        try {
            return factory.constructSpecializedType(type, found);
        } catch (IllegalArgumentException unrelated) {
            return factory.constructType(found);
        }
    }

    /** Whether a value is an instance of this type, type arguments included, and so causes no bad cast later. */
    public boolean describes(Object value) {
        return describes(value, new IdentityHashMap<>());
    }

    private boolean describes(@Nullable Object value, IdentityHashMap<Object, Set<Declared>> checked) {
        if (value == null || !admits(value)) {
            return value == null;
        } else if (!type.hasGenericTypes()
                || !checked.computeIfAbsent(value, key -> new HashSet<>()).add(this)) {
            return true;
        } else if (value instanceof Object[] array) {
            return element().describesAll(Arrays.asList(array), checked);
        } else if (value instanceof Collection<?> values) {
            return element().describesAll(values, checked);
        } else if (value instanceof Map<?, ?> map) {
            return argument(Map.class, 0).describesAll(map.keySet(), checked)
                    && argument(Map.class, 1).describesAll(map.values(), checked);
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return argument(Map.Entry.class, 0).describes(entry.getKey(), checked)
                    && argument(Map.Entry.class, 1).describes(entry.getValue(), checked);
        } else if (value instanceof Optional<?> optional) {
            return argument(Optional.class, 0).describes(optional.orElse(null), checked);
        } else if (value instanceof AtomicReference<?> reference) {
            return argument(AtomicReference.class, 0).describes(reference.get(), checked);
        } else if (Kind.of(value.getClass()) != Kind.BEAN) {
            return true;
        }
        // Jackson cannot carry arguments that contradict the class, as in Page<Order> for a class ShopPage.
        return fits(value.getClass())
                && members(value.getClass()).stream()
                        .allMatch(member -> member.declared.describes(member.slot.get(value), checked));
    }

    private boolean fits(Class<?> found) {
        JavaType[] fixed = factory.findTypeParameters(factory.constructType(found), raw());
        return IntStream.range(0, fixed.length).allMatch(i -> {
            Class<?> wanted = type.containedTypeOrUnknown(i).getRawClass();
            return wanted.isAssignableFrom(fixed[i].getRawClass())
                    || fixed[i].getRawClass().isAssignableFrom(wanted);
        });
    }

    private boolean describesAll(Collection<?> values, IdentityHashMap<Object, Set<Declared>> checked) {
        return values.stream().allMatch(value -> describes(value, checked));
    }
}
