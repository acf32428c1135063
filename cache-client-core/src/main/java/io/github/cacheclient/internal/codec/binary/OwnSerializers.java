package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.JdkValues;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Protobuf;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.fory.Fory;
import org.apache.fory.config.Config;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.RefReader;
import org.apache.fory.context.WriteContext;
import org.apache.fory.resolver.ClassResolver;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.ObjectSerializer;
import org.apache.fory.serializer.ReplaceResolveSerializer;
import org.apache.fory.serializer.Serializer;
import org.apache.fory.type.Generics;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The few places where Fory must not do what it would by itself. The classes are public for its generated code. */
public final class OwnSerializers {
    /** The single values that take more heap than {@link HeapLimit} allows for one, and how many more they count as. */
    private static final Map<Class<?>, Integer> SURCHARGES = Map.of(
            BigDecimal.class,
            1,
            BigInteger.class,
            1,
            StringBuilder.class,
            2,
            StringBuffer.class,
            2,
            ZonedDateTime.class,
            2,
            Locale.class,
            4,
            URI.class,
            4,
            Pattern.class,
            16);

    /** Allows a {@link PrimitiveArray} the whole of an entry. */
    private static final Config FOR_ARRAYS = Fory.builder()
            .withXlang(false)
            .withCompatible(false)
            .withCodegen(false)
            .registerGuavaTypes(false)
            .withMaxGraphMemoryBytes(2L * GraphCheck.MAX_BYTES)
            .build()
            .getConfig();

    private OwnSerializers() {}

    /** Fory reads some classes by a built-in number and never asks whether they are allowed, so those are shut first. */
    static void install(ClassResolver resolver, KnownTypes known) {
        ReadContext arrays = new ReadContext(FOR_ARRAYS, new Generics(), resolver, new RefReader.NoRefReader(), null);
        String forys = ClassUtils.getPackageName(Fory.class);
        for (Class<?> builtIn : resolver.getRegisteredClasses()) {
            Class<?> type = builtIn.isArray() ? builtIn.getComponentType() : builtIn;
            if (type != ReplaceResolveSerializer.ReplaceStub.class
                    && (!ClassTraits.isSupported(type) || type.getName().startsWith(forys))) {
                resolver.addSerializer(builtIn, new Refused(resolver, builtIn));
            } else if (JdkValues.include(builtIn)) {
                resolver.addSerializer(builtIn, new AsParts(resolver, builtIn));
            } else if (builtIn.isArray() && type.isPrimitive()) {
                resolver.addSerializer(builtIn, new PrimitiveArray(resolver, builtIn, arrays));
            }
        }
        // Fory's own serializers drop a locale's script, and the offset of a time that occurs twice in its zone.
        resolver.addSerializer(
                Locale.class, new AsText<>(resolver, Locale.class, Locale::toLanguageTag, Locale::forLanguageTag));
        resolver.addSerializer(
                ZonedDateTime.class,
                new AsText<>(resolver, ZonedDateTime.class, ZonedDateTime::toString, ZonedDateTime::parse));
        SURCHARGES.forEach(
                (type, values) -> resolver.addSerializer(type, new Surcharged(resolver, type, values, known)));
        resolver.registerSerializerFactory((unused, type) -> {
            ClassTraits.unsupportedIn(type)
                    .forEach(field -> resolver.addSerializer(field, new Refused(resolver, field)));
            if (!ClassTraits.isSupported(type)) {
                return new Refused(resolver, type);
            } else if (ClassTraits.isWrapped(type)) {
                return new Wrapped(resolver, type);
            } else if (JdkValues.include(type)) {
                return new AsParts(resolver, type);
            } else if (!Kind.isJdk(type) && (Kind.of(type) == Kind.MAP || Kind.of(type) == Kind.COLLECTION)) {
                return ContainerSubclasses.serializerFor(resolver, type);
            }
            return ClassTraits.needsReflection(type) ? new ObjectSerializer<>(resolver, type) : null;
        });
    }

    @SuppressWarnings("unchecked")
    private static Class<Object> erased(Class<?> type) {
        return (Class<Object>) type;
    }

    private static Object referenced(ReadContext in, Object value) {
        in.reference(value);
        return value;
    }

    /** Stands for a class that is never written or read. */
    public static final class Refused extends Serializer<Object> {
        Refused(TypeResolver resolver, Class<?> type) {
            super(resolver.getConfig(), erased(type));
        }

        @Override
        public void write(WriteContext out, Object value) {
            throw UnstorableValue.noStoredForm(value.getClass());
        }

        @Override
        public Object read(ReadContext in) {
            throw UnstorableValue.noStoredForm(type);
        }
    }

    /** Writes an immutable single value as its text. */
    public static final class AsText<T> extends Serializer<T> {
        private final Function<T, String> toText;
        private final Function<String, T> fromText;

        AsText(TypeResolver resolver, Class<T> type, Function<T, String> toText, Function<String, T> fromText) {
            super(resolver.getConfig(), type, false, true);
            this.toText = toText;
            this.fromText = fromText;
        }

        @Override
        public void write(WriteContext out, T value) {
            out.writeString(toText.apply(value));
        }

        @Override
        public T read(ReadContext in) {
            return fromText.apply(in.readString());
        }
    }

    /** Charges for a large single value. Compiling a pattern can be slow, so that class must also be one that is known. */
    public static final class Surcharged extends Serializer<Object> {

        private final Serializer<Object> usual;
        private final int bytes;
        private final KnownTypes known;

        Surcharged(TypeResolver resolver, Class<?> type, int values, KnownTypes known) {
            super(
                    resolver.getConfig(),
                    erased(type),
                    resolver.getSerializer(type).needToWriteRef(),
                    false);
            this.usual = resolver.getSerializer(erased(type));
            this.bytes = values * ForyPool.BYTES_PER_VALUE;
            this.known = known;
        }

        @Override
        public void write(WriteContext out, Object value) {
            usual.write(out, value);
        }

        @Override
        public Object read(ReadContext in) {
            if (type.equals(Pattern.class) && !known.allows(type.getName())) {
                throw new UnstorableValue("holds a class that this instance has not met");
            }
            in.reserveGraphMemory(bytes);
            return usual.read(in);
        }
    }

    /** Writes one of the {@link JdkValues}. */
    public static final class AsParts extends Serializer<Object> {

        AsParts(TypeResolver resolver, Class<?> type) {
            super(resolver.getConfig(), erased(type));
        }

        @Override
        public void write(WriteContext out, Object value) {
            out.writeRef(Objects.requireNonNull(JdkValues.partsOf(value)).toArray());
        }

        @Override
        public Object read(ReadContext in) {
            return referenced(in, JdkValues.rebuild(type, Arrays.asList((Object[]) in.readRef())));
        }
    }

    /**
     * Reads an array of primitives in a context of its own, where its length is not charged as if it held values. The
     * entry's size bounds that length already.
     */
    public static final class PrimitiveArray extends Serializer<Object> {

        private final Serializer<Object> usual;
        private final ReadContext own;

        PrimitiveArray(TypeResolver resolver, Class<?> type, ReadContext own) {
            super(resolver.getConfig(), erased(type));
            this.usual = resolver.getSerializer(erased(type));
            this.own = own;
        }

        @Override
        public void write(WriteContext out, Object array) {
            usual.write(out, array);
        }

        @Override
        public Object read(ReadContext in) {
            try {
                own.prepare(in.getBuffer(), null, false);
                return usual.read(own);
            } finally {
                own.prepare(null, null, false);
            }
        }
    }

    /** Writes a protobuf message as its bytes, and runs a {@code @JsonCreator}. */
    public static final class Wrapped extends Serializer<Object> {

        private final @Nullable Protobuf protobuf;
        private final @Nullable Serializer<Object> fields;

        Wrapped(TypeResolver resolver, Class<?> type) {
            super(resolver.getConfig(), erased(type));
            this.protobuf = Layout.of(type).isProtobuf() ? new Protobuf(type) : null;
            // Fory's serializer would otherwise register itself in our place.
            resolver.setSerializer(erased(type), this);
            this.fields = protobuf == null ? new ObjectSerializer<>(resolver, erased(type)) : null;
        }

        @Override
        public void write(WriteContext out, Object value) {
            if (protobuf != null) {
                out.getBuffer().writeBytesWithSize(protobuf.write(value));
            } else {
                Objects.requireNonNull(fields).write(out, value);
            }
        }

        @Override
        public Object read(ReadContext in) {
            if (protobuf != null) {
                int length = in.getBuffer().readVarUInt32Small7();
                in.getBuffer().checkReadableBytes(length);
                return referenced(in, protobuf.read(in.getBuffer().readBytes(length)));
            }
            Object value = Objects.requireNonNull(fields).read(in);
            return Creator.of(type)
                    .create(Layout.of(type).stored().stream()
                            .map(slot -> Objects.requireNonNullElse(slot.get(value), Creator.NULL))
                            .toArray());
        }
    }
}
