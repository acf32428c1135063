package io.github.cacheclient.internal.format;

import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.UnstorableValue;
import io.github.cacheclient.internal.codec.binary.BinaryCodec;
import io.github.cacheclient.internal.codec.binary.KnownTypes;
import io.github.cacheclient.internal.codec.json.JacksonCodec;
import io.github.cacheclient.internal.codec.json.JsonBinding;
import java.lang.reflect.Type;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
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
        return small != null && small.exact()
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
            json.encode(value);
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
        byte[] content = new BinaryHeader(expireAt, typeId).before(binary.encode(value, declared), generation);
        // Another instance may `set` such a value, as JSON of the type that it reads off the content.
        Type own = InstanceTypes.of(value);
        binary.known().wrote(own, KnownTypes.hintOf(own));
        return content;
    }

    Stored<V> readBinary(byte[] content, long generation) {
        BinaryHeader header = BinaryHeader.read(content, generation);
        learnDeclaredType();
        Supplier<V> decoder = () -> cast(binary.decode(content, BinaryHeader.LENGTH));
        V value = decoder.get();
        // What the same declared type wrote is what its loader returned, whatever the type arguments say.
        require(header.typeId() == typeId ? declared.admits(value) : declared.describes(value));
        return new Stored<>(value, header.expireAt(), decoder);
    }

    Stored<V> readJson(byte[] content, long mark, long generation) {
        Envelope place = layout.locate(content, true, false);
        try {
            return readJson(json, content, place, mark, generation);
        } catch (UnstorableValue otherShape) {
            learnDeclaredType();
            Type written = Mark.hint(mark) == hint ? null : binary.known().hintedAt(Mark.hint(mark));
            if (written == null
                    || !ClassUtils.isAssignable(
                            declared.raw(), ResolvableType.forType(written).toClass())) {
                throw otherShape;
            }
            Stored<V> stored = readJson(otherTypes.apply(written), content, place, mark, generation);
            require(declared.describes(Objects.requireNonNull(stored.value())));
            return stored;
        }
    }

    private Stored<V> readJson(JsonBinding<?> binding, byte[] content, Envelope place, long mark, long generation) {
        Supplier<V> decoder = () -> cast(binding.decode(content, place.from(), place.to() - place.from()));
        V value = decoder.get();
        require(value != null && Mark.matches(mark, value, generation));
        return new Stored<>(value, place.expireAt(), decoder);
    }

    /** This is put off until it is needed, since it loads every class that the type reaches. */
    private void learnDeclaredType() {
        if (!learned) {
            binary.known().learn(type);
            learned = true;
        }
    }

    @SuppressWarnings("unchecked") // The first decoding of each entry is checked.
    private V cast(Object value) {
        return (V) value;
    }

    private static void require(boolean sameShape) {
        if (!sameShape) {
            throw new UnstorableValue("has another shape or generation");
        }
    }
}
