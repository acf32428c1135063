package io.github.cacheclient.internal.format;

import cn.hutool.json.JSON;
import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.Containers;
import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.Decoded;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.Shape;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.codec.binary.BinaryCodec;
import io.github.cacheclient.internal.codec.binary.KnownTypes;
import io.github.cacheclient.internal.codec.json.JacksonCodec;
import io.github.cacheclient.internal.codec.json.JsonBinding;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * Format 2 for one declared type: the default codec's entries, which say what shape of value they hold. One that holds
 * another shape is undecodable. Thread-safe.
 *
 * @param <V> the declared type
 */
final class MarkedEntries<V> {
    /** Up to this size, JSON is worth its cost, because people can read it in Redis. */
    private static final int SMALL_JSON_BYTES = 4096;

    private final Type type;
    private final long typeId;
    private final int hint;
    private final Declared declared;
    private final TextLayout layout;
    private final JsonBinding<V> json;
    private final BinaryCodec binary;
    private final Function<Type, JsonBinding<?>> otherTypes;
    private volatile boolean learned;

    MarkedEntries(Type type, TextLayout layout, BinaryCodec binary, Function<Type, JsonBinding<?>> otherTypes) {
        this.type = type;
        this.typeId = KnownTypes.idOf(type);
        this.hint = KnownTypes.hintOf(type);
        this.declared = Declared.of(type);
        this.layout = layout;
        this.json = new JacksonCodec().bind(type);
        this.binary = binary;
        this.otherTypes = otherTypes;
    }

    JsonBinding<V> json() {
        return json;
    }

    /** Returns an entry, with no envelope if it expires {@link Stored#NEVER}. */
    byte[] write(V value, long expireAt, ValueFormat form, long generation) {
        return switch (form) {
            case JSON -> writeJson(value, expireAt, generation);
            case BINARY -> writeBinary(value, expireAt, generation);
            case AUTO -> writeEither(value, expireAt, generation);
        };
    }

    private byte[] writeEither(V value, long expireAt, long generation) {
        JsonBinding.Json small = smallJson(value);
        return small != null
                ? marked(small, expireAt, generation)
                : orElse(() -> writeBinary(value, expireAt, generation), () -> writeJson(value, expireAt, generation));
    }

    private JsonBinding.@Nullable Json smallJson(V value) {
        try {
            return json.encode(value, SMALL_JSON_BYTES);
        } catch (UnstorableValue largeOrInexact) {
            return null;
        }
    }

    /** Throws unless the value could be written in one form or the other. Fory is started only if JSON will not do. */
    void requireStorable(V value) {
        try {
            json.encode(value, GraphCheck.MAX_BYTES);
        } catch (UnstorableValue inexact) {
            writeBinary(value, Stored.NEVER, Mark.NO_GENERATION);
        }
    }

    /** If both ways fail, the first one's refusal is thrown. */
    private static byte[] orElse(Supplier<byte[]> preferred, Supplier<byte[]> other) {
        try {
            return preferred.get();
        } catch (UnstorableValue refusal) {
            try {
                return other.get();
            } catch (UnstorableValue again) {
                throw refusal;
            }
        }
    }

    private byte[] writeJson(V value, long expireAt, long generation) {
        return marked(json.encode(value, GraphCheck.MAX_BYTES), expireAt, generation);
    }

    private byte[] marked(JsonBinding.Json written, long expireAt, long generation) {
        binary.known().wrote(type, hint);
        byte[] text = expireAt == Stored.NEVER
                ? layout.plain(written.text())
                : layout.enveloped(Envelope.around(written.text(), expireAt));
        return Mark.append(text, Mark.of(hint, written.shape(), generation));
    }

    private byte[] writeBinary(V value, long expireAt, long generation) {
        UnstorableValue.requireInstance(declared.raw(), LazyState.loaded(value));
        learnDeclaredType();
        byte[] content =
                new BinaryHeader(expireAt, typeId).before(binary.encode(value, declared, json.constants()), generation);
        // Another instance may `set` such a value, as JSON of the type that it reads off the content.
        Type own = InstanceTypes.of(value);
        binary.known().wrote(own, KnownTypes.hintOf(own));
        return content;
    }

    Stored<V> readBinary(byte[] content, long generation) {
        BinaryHeader header = BinaryHeader.read(content, generation);
        learnDeclaredType();
        Supplier<Decoded> decoder = () -> binary.decode(content, BinaryHeader.LENGTH, json.constants());
        Decoded decoded = decoder.get();
        require(decoded.constantsUnchanged().getAsBoolean(), decoded.constants());
        // What the same declared type wrote is what its loader returned, whatever the type arguments say.
        return header.typeId() == typeId && declared.admits(decoded.value())
                ? stored(decoded, header.expireAt(), () -> decoder.get().value())
                : fromOtherType(decoded, header.expireAt(), () -> decoder.get().value());
    }

    Stored<V> readJson(byte[] content, long mark, long generation) {
        Envelope place = layout.locate(content, true, false);
        try {
            Supplier<Object> decoder = decoder(json, content, place);
            return stored(matching(mark, decoder.get(), generation), place.expireAt(), decoder);
        } catch (UnstorableValue otherShape) {
            learnDeclaredType();
            Type written = Mark.hint(mark) == hint ? null : binary.known().hintedAt(Mark.hint(mark));
            if (written == null || !mayHold(ResolvableType.forType(written).toClass())) {
                throw otherShape;
            }
            Supplier<Object> decoder = decoder(otherTypes.apply(written), content, place);
            return fromOtherType(matching(mark, decoder.get(), generation), place.expireAt(), decoder);
        }
    }

    private boolean mayHold(Class<?> written) {
        Kind kind = Kind.of(written);
        return ClassUtils.isAssignable(declared.raw(), written)
                || ((kind == Kind.COLLECTION || kind == Kind.MAP) && written.isAssignableFrom(declared.raw()));
    }

    private static Supplier<Object> decoder(JsonBinding<?> binding, byte[] content, Envelope place) {
        return () -> binding.decode(content, place.from(), place.to() - place.from());
    }

    private static Decoded matching(long mark, @Nullable Object value, long generation) {
        List<Object> constants = new ArrayList<>();
        long shape = Shape.of(value, constants);
        BooleanSupplier matches = () -> Mark.matches(mark, Shape.withState(shape, constants), generation);
        require(value != null && matches.getAsBoolean(), constants);
        return new Decoded(Objects.requireNonNull(value), constants, matches);
    }

    /** {@code set} stores a library's container as a plain one, which is turned back if the reader declares that class. */
    private Stored<V> fromOtherType(Decoded decoded, long expireAt, Supplier<Object> decoder) {
        UnaryOperator<Object> adapt = value -> declared.admits(value)
                ? value
                : Objects.requireNonNullElse(Containers.copyInto(declared.raw(), value), value);
        Object value = adapt.apply(decoded.value());
        require(declared.describes(value), List.of());
        return stored(
                new Decoded(value, decoded.constants(), decoded.constantsUnchanged()),
                expireAt,
                () -> adapt.apply(decoder.get()));
    }

    @SuppressWarnings("unchecked") // The first decoding of each entry is checked.
    private Stored<V> stored(Decoded decoded, long expireAt, Supplier<Object> decoder) {
        return new Stored<>((V) decoded.value(), expireAt, (Supplier<V>) decoder, decoded);
    }

    /** This is put off until it is needed, since it loads every class that the type reaches. */
    private void learnDeclaredType() {
        if (!learned) {
            binary.known().learn(type);
            learned = true;
        }
    }

    private static void require(boolean matches, List<Object> constants) {
        if (!matches) {
            throw constants.isEmpty()
                    ? new UnstorableValue("has another shape or generation")
                    : UnstorableValue.changedConstant(constants);
        }
    }
}
