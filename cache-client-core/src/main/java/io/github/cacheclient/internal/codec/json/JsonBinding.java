package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.internal.codec.Constants;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.RoundTripCheck;
import io.github.cacheclient.internal.codec.Shape;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/**
 * The JSON of one declared type. A write is decoded again and compared with the value, unless that is one of the {@link PlainValues}.
 *
 * @param <V> the declared type
 */
public final class JsonBinding<V> implements CacheCodec.Binding<V> {
    /** Some JSON, and the {@link Shape} of what it decodes to. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Json(byte[] text, long shape) {}

    private final ObjectWriter writer;
    private final ObjectReader reader;
    private final Class<?> raw;
    private final Constants constants;

    /** It is planned at the first write, since planning loads the classes that the type reaches. */
    private final Supplier<Predicate<Object>> plainValues;

    JsonBinding(Type type) {
        ObjectMapper mapper = FieldMapper.create();
        JavaType declared = mapper.constructType(type);
        this.writer = mapper.writerFor(declared);
        this.reader = mapper.readerFor(declared);
        this.raw = declared.getRawClass();
        this.constants = Constants.reachedBy(type);
        this.plainValues = SingletonSupplier.of(() -> PlainValues.of(declared, mapper.getSerializationConfig()));
    }

    /** Returns the constants that a value of the declared type may hold. */
    public Constants constants() {
        return constants;
    }

    @Override
    public byte[] encode(V value) {
        GraphCheck.checkUnmarked(value, constants);
        return encode(value, GraphCheck.MAX_BYTES).text();
    }

    /** Throws {@link UnstorableValue} if the JSON would be longer than the limit, or would not give the value back. */
    public Json encode(V given, int maxBytes) {
        List<Object> held = GraphCheck.check(given, maxBytes, constants);
        Object value = LazyState.loaded(given);
        UnstorableValue.requireInstance(raw, value);
        LimitedBuffer buffer = new LimitedBuffer(maxBytes);
        try {
            writer.writeValue(buffer, value);
        } catch (IOException | RuntimeException e) {
            throw UnstorableValue.behind(e, "cannot be written as JSON");
        }
        byte[] json = buffer.toByteArray();

        Object back = value;
        if (!held.isEmpty() || !plainValues.get().test(value)) {
            back = decode(json, 0, json.length);
            RoundTripCheck.requireSameTree(value, back, held);
        }
        List<Object> named = new ArrayList<>();
        return new Json(json, Shape.withState(Shape.of(back, named), named));
    }

    @Override
    public V decode(byte[] json, int offset, int length) {
        try {
            return reader.readValue(json, offset, length);
        } catch (IOException | RuntimeException e) {
            throw UnstorableValue.behind(e, "cannot be read back as the declared type");
        }
    }

    private static final class LimitedBuffer extends ByteArrayOutputStream {
        private final int maxBytes;

        LimitedBuffer(int maxBytes) {
            this.maxBytes = maxBytes;
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            if (count + length > maxBytes) {
                throw UnstorableValue.tooLarge();
            }
            super.write(bytes, offset, length);
        }
    }
}
