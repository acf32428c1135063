package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.databind.util.LookupCache;
import io.github.cacheclient.internal.codec.UnstorableValue;

/** Refuses a type id with type arguments, since Jackson would build any class that is named as one. */
final class StoredTypeNames extends TypeFactory {
    private static final long serialVersionUID = 1L;

    /** The shared factory's cache would keep the classes of a discarded class loader. */
    StoredTypeNames() {
        super((LookupCache<Object, JavaType>) new LRUMap<Object, JavaType>(16, 200));
    }

    @Override
    public JavaType constructFromCanonical(String nameWithArguments) {
        throw UnstorableValue.notText("has type arguments in its type id");
    }
}
