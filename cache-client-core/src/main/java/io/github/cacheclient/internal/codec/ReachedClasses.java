package io.github.cacheclient.internal.codec;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import io.github.cacheclient.internal.codec.Layout.Slot;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the classes that a type mentions, those of their fields, and the subtypes that they list. This loads them. */
public final class ReachedClasses {

    private ReachedClasses() {}

    /** The search does not enter a class that is {@code alreadyKnown}. */
    public static Set<Class<?>> of(Type root, Predicate<Class<?>> alreadyKnown) {
        Set<Class<?>> classes = new HashSet<>();
        Set<Type> seen = new HashSet<>();
        Deque<Type> next = new ArrayDeque<>(List.of(root));
        while (!next.isEmpty()) {
            Type type = next.pop();
            if (seen.add(type) && !(type instanceof Class<?> plain && alreadyKnown.test(plain))) {
                try {
                    reach(type, classes, next);
                } catch (LinkageError | TypeNotPresentException missing) {
                    // A class that needs an absent library has no instances here.
                }
            }
        }
        return classes;
    }

    private static void reach(Type type, Set<Class<?>> classes, Deque<Type> next) {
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
            if (plain.isArray()) {
                next.add(plain.getComponentType());
            } else if (!Kind.isJdk(plain)) {
                reachMembers(plain, next);
            }
            classes.add(plain);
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
}
