package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.RoundTripCheck;
import io.github.cacheclient.internal.codec.Shape;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Type;

/**
 * The JSON of one declared type. Each write is decoded again and compared with the value.
 *
 * @param <V> the declared type
 */
public final class JsonBinding<V> implements CacheCodec.Binding<V> {
    /**
     * Some JSON, and the {@link Shape} of what it decodes to.
     *
     * @param exact false if a custom container comes back as a plain one
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Json(byte[] text, long shape, boolean exact) {}

    private final ObjectWriter writer;
    private final ObjectReader reader;
    private final Class<?> raw;

    JsonBinding(Type type) {
        ObjectMapper mapper = FieldMapper.create();
        JavaType declared = mapper.constructType(type);
        this.writer = mapper.writerFor(declared);
        this.reader = mapper.readerFor(declared);
        this.raw = declared.getRawClass();
    }

    @Override
    public byte[] encode(V value) {
        return encode(value, GraphCheck.MAX_BYTES).text();
    }

    /** Throws {@link UnstorableValue} if the JSON would be longer than the limit, or would not give the value back. */
    public Json encode(V given, int maxBytes) {
        Object value = GraphCheck.check(given, maxBytes);
        UnstorableValue.requireInstance(raw, value);
        LimitedBuffer buffer = new LimitedBuffer(maxBytes);
        try {
            writer.writeValue(buffer, value);
        } catch (IOException | RuntimeException e) {
            throw UnstorableValue.behind(e, "cannot be written as JSON");
        }
        byte[] json = buffer.toByteArray();
        V back = decode(json, 0, json.length);
        boolean exact = RoundTripCheck.requireSameTree(value, back);
        return new Json(json, Shape.of(back), exact);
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
