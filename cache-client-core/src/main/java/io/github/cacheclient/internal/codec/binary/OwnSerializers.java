package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.Constants;
import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.apache.fory.Fory;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.WriteContext;
import org.apache.fory.resolver.ClassResolver;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.ObjectSerializer;
import org.apache.fory.serializer.ReplaceResolveSerializer;
import org.apache.fory.serializer.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The few places where Fory must not do what it would by itself. The classes are public for its generated code. */
public final class OwnSerializers {
    private OwnSerializers() {}

    /** Fory reads some classes by a built-in number and never asks whether they are allowed, so those are shut first. */
    static void install(ClassResolver resolver) {
        String forys = ClassUtils.getPackageName(Fory.class);
        for (Class<?> builtIn : resolver.getRegisteredClasses()) {
            Class<?> type = builtIn.isArray() ? builtIn.getComponentType() : builtIn;
            if (type != ReplaceResolveSerializer.ReplaceStub.class
                    && (!ClassTraits.isSupported(type) || type.getName().startsWith(forys))) {
                resolver.addSerializer(builtIn, new Refused(resolver, builtIn));
            }
        }
        // Fory's own serializers drop a locale's script, and the offset of a time that occurs twice in its zone.
        resolver.addSerializer(
                Locale.class, new AsText<>(resolver, Locale.class, Locale::toLanguageTag, Locale::forLanguageTag));
        resolver.addSerializer(
                ZonedDateTime.class,
                new AsText<>(resolver, ZonedDateTime.class, ZonedDateTime::toString, ZonedDateTime::parse));
        resolver.registerSerializerFactory((unused, type) -> {
            ClassTraits.unsupportedIn(type)
                    .forEach(field -> resolver.addSerializer(field, new Refused(resolver, field)));
            if (!ClassTraits.isSupported(type)) {
                return new Refused(resolver, type);
            } else if (ClassTraits.isWrapped(type)) {
                return new Wrapped(resolver, type);
            }
            return ClassTraits.needsReflection(type) ? new ObjectSerializer<>(resolver, type) : null;
        });
    }

    @SuppressWarnings("unchecked")
    private static Class<Object> erased(Class<?> type) {
        return (Class<Object>) type;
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

    /** Writes a constant as its name and a protobuf message as its bytes, and runs a {@code @JsonCreator}. */
    public static final class Wrapped extends Serializer<Object> {
        private final Constants constants;
        private final @Nullable Protobuf protobuf;
        private final Serializer<Object> usual;
        private final boolean created;

        @SuppressWarnings("unchecked")
        Wrapped(TypeResolver resolver, Class<?> type) {
            super(resolver.getConfig(), erased(type));
            this.constants = Constants.of(type);
            this.protobuf = Layout.of(type).isProtobuf() ? new Protobuf(type) : null;
            this.created = Creator.isAnnotated(type);
            // Each of these would otherwise register itself in our place.
            if (Layout.of(type).serializesItself()) {
                this.usual = new ReplaceResolveSerializer(resolver, type, false, false);
            } else {
                resolver.setSerializer(erased(type), this);
                this.usual = new ObjectSerializer<>(resolver, erased(type));
            }
        }

        @Override
        public void write(WriteContext out, Object value) {
            String name = constants.nameOf(value);
            out.writeString(name == null ? "" : name);
            if (name == null && protobuf != null) {
                out.getBuffer().writeBytesWithSize(protobuf.write(value));
            } else if (name == null) {
                usual.write(out, value);
            }
        }

        @Override
        public Object read(ReadContext in) {
            String name = in.readString();
            if (!name.isEmpty()) {
                return referenced(in, constants.named(name));
            } else if (protobuf != null) {
                int length = in.getBuffer().readVarUInt32Small7();
                in.getBuffer().checkReadableBytes(length);
                return referenced(in, protobuf.read(in.getBuffer().readBytes(length)));
            }
            Object value = usual.read(in);
            return created
                    ? Creator.of(type)
                            .create(Layout.of(type).stored().stream()
                                    .map(slot -> Objects.requireNonNullElse(slot.get(value), Creator.NULL))
                                    .toArray())
                    : value;
        }

        private static Object referenced(ReadContext in, Object value) {
            in.reference(value);
            return value;
        }
    }
}
