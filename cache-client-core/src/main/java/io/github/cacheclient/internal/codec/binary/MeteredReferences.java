package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.HeapLimit;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.fory.Fory;
import org.apache.fory.collection.IntArray;
import org.apache.fory.context.MapRefReader;
import org.apache.fory.context.MetaStringReader;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.RefReader;
import org.apache.fory.memory.MemoryBuffer;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.type.Generics;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Fory's table of the objects that it has read, which also bounds the time that hashing them can take. A hundred sets
 * that each hold the next two take a few hundred bytes, and the first one's hash code takes 2^100 steps. So each
 * reference to an earlier object is charged the steps of hashing it, for every container that it may lie in.
 *
 * <p>Only hash codes that the JDK computes are followed: those of containers and records. What a class's own
 * {@code hashCode} reads is not known.
 */
final class MeteredReferences implements RefReader {

    private static final long MAX_STEPS = 64L * HeapLimit.MAX_VALUES;
    private static final int MIN_REMEMBERED_WEIGHT = 32;

    /** The compiler makes a record's {@code hashCode} final, which one that was written by hand seldom is. */
    private static final ClassValue<List<Slot>> HASHED_FIELDS = new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> type) {
            boolean generated = type.isRecord()
                    && Modifier.isFinal(ClassUtils.getMethod(type, "hashCode").getModifiers());
            return generated ? Layout.of(type).nested() : List.of();
        }
    };

    private final MapRefReader table = new MapRefReader();
    private final List<Object> ancestors = new ArrayList<>();

    /** The positions in the table of the objects that are still being read, outermost first. */
    private final IntArray unfinished = new IntArray(8);

    /** The steps of hashing each large object that can no longer grow. */
    private IdentityHashMap<@Nullable Object, Long> weights = new IdentityHashMap<>(0);

    /** Whether the object that is being weighed holds no unfinished container. */
    private boolean settled;

    private @Nullable ReadContext context;
    private long steps;

    /** Returns the context that reads with this table. */
    ReadContext newContext(TypeResolver resolver) {
        context = new ReadContext(
                resolver.getConfig(),
                new Generics(),
                resolver,
                this,
                new MetaStringReader(resolver.getSharedRegistry()));
        return context;
    }

    /** Charges for hashing a value once. */
    void charge(@Nullable Object value) {
        weigh(value);
    }

    /** Many rows may share one large record, which is walked for the first of them only. */
    private void chargeReference(@Nullable Object value, int times) {
        Long known = weights.isEmpty() ? null : weights.get(value);
        if (known != null) {
            spend(times * known);
            return;
        }
        settled = true;
        long weight = weigh(value);
        spend((times - 1) * weight);
        if (settled && weight >= MIN_REMEMBERED_WEIGHT) {
            weights.put(value, weight);
        }
    }

    /** Charges for hashing a value once, and returns that charge. */
    private long weigh(@Nullable Object value) {
        long weight = 1L + wordsIn(value);
        spend(weight);
        if (value != null && isFilledInPlace(value)) {
            settled &= !isUnfinished(value);
        }
        Collection<?> parts = value == null ? List.of() : hashedParts(value);
        if (value == null || parts.isEmpty() || isAncestor(value)) {
            return weight;
        }
        ancestors.add(value);
        for (Object part : parts) {
            weight += weigh(part);
        }
        ancestors.remove(ancestors.size() - 1);
        return weight;
    }

    private void spend(long more) {
        steps += more;
        if (steps > MAX_STEPS || ancestors.size() > GraphCheck.MAX_DEPTH) {
            throw new UnstorableValue(
                    "refers to the same containers or records too many times. Refer to them by id, or cache it in smaller pieces");
        }
    }

    /** These single values are as long as the bytes say, and do not remember their hash codes. */
    private static int wordsIn(@Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return wordsIn(decimal.unscaledValue());
        } else if (value instanceof BigInteger integer) {
            return integer.bitLength() / Integer.SIZE;
        } else if (value instanceof BitSet bits) {
            return bits.size() / Long.SIZE;
        }
        return value instanceof ByteBuffer buffer ? buffer.remaining() : 0;
    }

    /** These can be referred to before they have their parts, which a record cannot. */
    private static boolean isFilledInPlace(Object value) {
        return value instanceof Collection || value instanceof Map || value instanceof Map.Entry;
    }

    private boolean isUnfinished(Object value) {
        steps += unfinished.size;
        for (int i = 0; i < unfinished.size; i++) {
            if (table.getReadRef(unfinished.get(i)) == value) {
                return true;
            }
        }
        return false;
    }

    /** Hashing a cycle overflows the stack, which is quick. */
    private boolean isAncestor(Object value) {
        steps += ancestors.size();
        return ancestors.stream().anyMatch(ancestor -> ancestor == value);
    }

    private static Collection<?> hashedParts(Object value) {
        return switch (Kind.of(value.getClass())) {
            case COLLECTION -> isReadable(value) ? (Collection<?>) value : List.of();
            case MAP -> isReadable(value) ? ((Map<?, ?>) value).entrySet() : List.of();
            case OPTIONAL -> ((Optional<?>) value).stream().toList();
            case BEAN -> {
                List<Slot> fields = HASHED_FIELDS.get(value.getClass());
                yield fields.isEmpty()
                        ? fields
                        : fields.stream().map(slot -> slot.get(value)).toList();
            }
            default ->
                value instanceof Map.Entry<?, ?> entry ? Arrays.asList(entry.getKey(), entry.getValue()) : List.of();
        };
    }

    /** A library's container that is still being read may lack the fields that it needs to say what it holds. */
    private static boolean isReadable(Object container) {
        try {
            return container instanceof Map<?, ?> map ? !map.isEmpty() : !((Collection<?>) container).isEmpty();
        } catch (NullPointerException unfinished) {
            return false;
        }
    }

    private int metered(int flag) {
        if (flag == Fory.REF_FLAG) {
            chargeReference(
                    table.getReadRef(), 1 + Objects.requireNonNull(context).getDepth());
        }
        return flag;
    }

    @Override
    public byte readRefOrNull(MemoryBuffer buffer) {
        return (byte) metered(table.readRefOrNull(buffer));
    }

    @Override
    public int tryPreserveRefId(MemoryBuffer buffer) {
        return metered(table.tryPreserveRefId(buffer));
    }

    @Override
    public int preserveRefId() {
        return table.preserveRefId();
    }

    @Override
    public int preserveRefId(int id) {
        return table.preserveRefId(id);
    }

    @Override
    public int lastPreservedRefId() {
        return table.lastPreservedRefId();
    }

    @Override
    public boolean hasPreservedRefId() {
        return table.hasPreservedRefId();
    }

    @Override
    public void reference(Object object) {
        int id = table.hasPreservedRefId() ? table.lastPreservedRefId() : -1;
        if (id >= 0) {
            unfinished.add(id);
        }
        table.reference(object);
    }

    @Override
    public Object getReadRef(int id) {
        return table.getReadRef(id);
    }

    @Override
    public Object getReadRef() {
        return table.getReadRef();
    }

    @Override
    public void setReadRef(int id, Object object) {
        // Fory calls this when it has read an object, and so everything that began inside it.
        while (id >= 0 && unfinished.size > 0 && unfinished.get(unfinished.size - 1) >= id) {
            unfinished.pop();
        }
        table.setReadRef(id, object);
    }

    @Override
    public void reset() {
        table.reset();
        ancestors.clear();
        unfinished.clear();
        weights = weights.isEmpty() ? weights : new IdentityHashMap<>(0);
        steps = 0;
    }
}
