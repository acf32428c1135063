package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.databind.util.LookupCache;
import io.github.cacheclient.internal.codec.UnstorableValue;
import org.springframework.util.ClassUtils;

/**
 * Resolves the class names that {@code @JsonTypeInfo} puts in JSON. Jackson's own factory runs the static initialiser
 * of a class before anyone has checked that it is a subtype, and builds any class that is named as a type argument.
 */
final class StoredTypeNames extends TypeFactory {
    private static final long serialVersionUID = 1L;

    /** The shared factory's cache would keep the classes of a discarded class loader. */
    StoredTypeNames() {
        super((LookupCache<Object, JavaType>) new LRUMap<Object, JavaType>(16, 200));
    }

    @Override
    public Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, ClassUtils.getDefaultClassLoader());
        } catch (ClassNotFoundException notTheThreads) {
            return Class.forName(name, false, getClass().getClassLoader());
        }
    }

    @Override
    public JavaType constructFromCanonical(String nameWithArguments) {
        throw UnstorableValue.notText("has type arguments in its type id");
    }
}
