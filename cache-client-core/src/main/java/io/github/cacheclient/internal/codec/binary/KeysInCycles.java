package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.Scalars;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.WriteContext;
import org.apache.fory.resolver.ClassResolver;
import org.apache.fory.serializer.collection.CollectionSerializer;
import org.apache.fory.serializer.collection.MapSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Repairs the sets and maps that were given a key before its fields had been read. That happens in a cycle: a book is
 * put among its author's books while the book itself is still being read, and so lacks the ISBN that it hashes by.
 * The bytes are those of Fory's own serializers. One of these serves one instance of Fory.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Fory's hooks take raw containers.
public final class KeysInCycles {
    private final List<Runnable> repairs = new ArrayList<>();
    private final MeteredReferences meter;

    KeysInCycles(MeteredReferences meter) {
        this.meter = meter;
    }

    void install(ClassResolver resolver) {
        for (Class type : List.of(HashSet.class, LinkedHashSet.class, TreeSet.class)) {
            resolver.addSerializer(type, new Sets(resolver, type, this));
        }
        for (Class type : List.of(HashMap.class, LinkedHashMap.class, TreeMap.class)) {
            resolver.addSerializer(type, new Maps(resolver, type, this));
        }
    }

    /** Gives an empty container its elements, or its keys and values in turn, once the beans among them are whole. */
    void fillAtEnd(Object container, Object[] parts) {
        repairs.add(() -> {
            for (int i = 0; i < parts.length; i++) {
                if (!(container instanceof List)) {
                    meter.charge(parts[i]);
                }
                if (container instanceof Map map) {
                    map.put(parts[i], parts[++i]);
                } else {
                    ((Collection) container).add(parts[i]);
                }
            }
        });
    }

    /** Is called once the whole value has been read. */
    void repair() {
        repairs.forEach(Runnable::run);
    }

    void forget() {
        repairs.clear();
    }

    private static boolean isScalar(@Nullable Object key) {
        return key == null || key instanceof String || Scalars.isImmutable(key.getClass());
    }

    /** The elements of a set, as they are read. */
    private static final class Elements extends ArrayList<@Nullable Object> {
        private static final long serialVersionUID = 1L;

        final transient Collection set;

        Elements(Collection set) {
            this.set = set;
        }

        void fill() {
            set.clear();
            set.addAll(this);
        }
    }

    /** Passes a map's entries on as they are read, and holds them back from the first key that is not a scalar. */
    private static final class Entries extends AbstractMap<@Nullable Object, @Nullable Object> {
        final Map map;
        final List<Map.Entry> held = new ArrayList<>();

        Entries(Map map) {
            this.map = map;
        }

        @Override
        public @Nullable Object put(@Nullable Object key, @Nullable Object value) {
            if (held.isEmpty() && isScalar(key)) {
                return map.put(key, value);
            } else if (held.isEmpty()) {
                map.forEach((earlier, its) -> held.add(new SimpleEntry(earlier, its)));
            }
            held.add(new SimpleEntry(key, value));
            return null;
        }

        @Override
        public Set entrySet() {
            return map.entrySet();
        }

        void fill() {
            map.clear();
            held.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        }
    }

    /** Fills a container now, since a constructor may be about to copy it, and again at the end if it has lost keys. */
    private void fill(Runnable fill, Collection<?> found, List<?> keys) {
        boolean filled = tryTo(fill);
        repairs.add(() -> {
            keys.forEach(meter::charge);
            if (!filled || !found.containsAll(keys)) {
                fill.run();
            }
        });
    }

    private static boolean tryTo(Runnable fill) {
        try {
            fill.run();
            return true;
        } catch (RuntimeException unfinishedKey) {
            return false;
        }
    }

    /** It is public for Fory's generated code. */
    public static final class Sets extends CollectionSerializer<Collection> {
        private final CollectionSerializer<Collection> usual;
        private final KeysInCycles owner;

        Sets(ClassResolver resolver, Class<Collection> type, KeysInCycles owner) {
            super(resolver, type, true);
            this.usual = (CollectionSerializer<Collection>) resolver.getSerializer(type);
            this.owner = owner;
        }

        @Override
        public Collection onCollectionWrite(WriteContext out, Collection set) {
            return usual.onCollectionWrite(out, set);
        }

        @Override
        public Collection newCollection(ReadContext in, boolean elementsAdvance) {
            Collection set = usual.newCollection(in, elementsAdvance);
            int size = usual.getAndClearNumElements();
            // The hash table has a node for each element.
            in.reserveGraphMemory(2L * ForyPool.BYTES_PER_VALUE * size);
            setNumElements(size);
            return new Elements(set);
        }

        @Override
        public Collection onCollectionRead(Collection read) {
            Elements elements = (Elements) read;
            if (elements.stream().allMatch(KeysInCycles::isScalar)) {
                elements.fill();
            } else {
                owner.fill(elements::fill, elements.set, elements);
            }
            return elements.set;
        }
    }

    /** It is public for Fory's generated code. */
    public static final class Maps extends MapSerializer<Map> {
        private final MapSerializer<Map> usual;
        private final KeysInCycles owner;

        Maps(ClassResolver resolver, Class<Map> type, KeysInCycles owner) {
            super(resolver, type, true);
            this.usual = (MapSerializer<Map>) resolver.getSerializer(type);
            this.owner = owner;
        }

        @Override
        public Map onMapWrite(WriteContext out, Map map) {
            return usual.onMapWrite(out, map);
        }

        @Override
        public Map newMap(ReadContext in, boolean entriesAdvance) {
            Map map = usual.newMap(in, entriesAdvance);
            int size = usual.getAndClearNumElements();
            in.reserveGraphMemory((long) ForyPool.BYTES_PER_VALUE * size);
            setNumElements(size);
            return new Entries(map);
        }

        @Override
        public Map onMapRead(Map read) {
            Entries entries = (Entries) read;
            if (!entries.held.isEmpty()) {
                List<?> keys = entries.held.stream().map(Map.Entry::getKey).toList();
                owner.fill(entries::fill, entries.map.keySet(), keys);
            }
            return entries.map;
        }
    }
}
