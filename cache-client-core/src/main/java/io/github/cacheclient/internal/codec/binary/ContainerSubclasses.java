package io.github.cacheclient.internal.codec.binary;

import java.util.Collection;
import java.util.Map;
import org.apache.fory.context.ReadContext;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.Serializer;
import org.apache.fory.serializer.collection.ChildContainerSerializers;
import org.jspecify.annotations.Nullable;

/**
 * Reads a subclass of one of the JDK's containers as Fory does, but without whatever its constructor puts in it. The
 * classes are public for Fory's generated code.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Fory's hooks take raw containers.
public final class ContainerSubclasses {

    private ContainerSubclasses() {}

    /** Returns null for a container that Fory does not build with its constructor. */
    static @Nullable Serializer<?> serializerFor(TypeResolver resolver, Class type) {
        Class<?> usual = Map.class.isAssignableFrom(type)
                ? ChildContainerSerializers.getMapSerializerClass(type)
                : ChildContainerSerializers.getCollectionSerializerClass(type);
        if (usual == ChildContainerSerializers.ChildMapSerializer.class) {
            return new OfMap(resolver, type);
        }
        boolean collection = usual == ChildContainerSerializers.ChildCollectionSerializer.class
                || usual == ChildContainerSerializers.ChildArrayListSerializer.class;
        return collection ? new OfCollection(resolver, type) : null;
    }

    /** Reads a subclass of a hash map. */
    public static final class OfMap extends ChildContainerSerializers.ChildMapSerializer<Map> {

        OfMap(TypeResolver resolver, Class<Map> type) {
            super(resolver, type);
        }

        @Override
        public Map newMap(ReadContext in, boolean entriesAdvance) {
            Map map = super.newMap(in, entriesAdvance);
            if (!map.isEmpty()) {
                map.clear();
            }
            return map;
        }
    }

    /** Reads a subclass of a list, a hash set or a deque. */
    public static final class OfCollection extends ChildContainerSerializers.ChildCollectionSerializer<Collection> {

        OfCollection(TypeResolver resolver, Class<Collection> type) {
            super(resolver, type);
        }

        @Override
        public Collection newCollection(ReadContext in, boolean elementsAdvance) {
            Collection values = super.newCollection(in, elementsAdvance);
            if (!values.isEmpty()) {
                values.clear();
            }
            return values;
        }
    }
}
