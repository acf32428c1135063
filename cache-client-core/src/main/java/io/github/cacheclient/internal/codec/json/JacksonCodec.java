package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.RoundTripCheck;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.function.Predicate;

/** The default codec. Each binding has a mapper to itself, so that Jackson's caches go when the type does. */
public final class JacksonCodec implements CacheCodec {
    /** Some Jackson versions will write a longer string than they will read. */
    private static final int ALWAYS_COMPARE_BYTES = 5_000_000;

    /** Creates the codec. */
    public JacksonCodec() {}

    @Override
    public <V> Binding<V> bind(Type type) {
        ObjectMapper mapper = FieldMapper.create();
        JavaType declared = mapper.constructType(type);
        return new JacksonBinding<>(
                declared, mapper.writerFor(declared), mapper.readerFor(declared), Proof.of(declared, mapper));
    }

    private record JacksonBinding<V>(
            JavaType declared, ObjectWriter writer, ObjectReader reader, Predicate<Object> proof)
            implements Binding<V> {

        @Override
        public byte[] encode(V given) {
            Object value = GraphCheck.check(given);
            if (!declared.isPrimitive() && !declared.getRawClass().isInstance(value)) {
                throw new UnstorableValue("is a " + value.getClass().getName() + ", which is not the declared type");
            }
            LimitedBuffer buffer = new LimitedBuffer();
            try {
                writer.writeValue(buffer, value);
            } catch (IOException | RuntimeException e) {
                throw UnstorableValue.behind(e, "cannot be written as JSON");
            }
            byte[] json = buffer.toByteArray();
            if (json.length > ALWAYS_COMPARE_BYTES || !proof.test(value)) {
                RoundTripCheck.requireSame(value, decode(json, 0, json.length));
            }
            return json;
        }

        @Override
        public V decode(byte[] json, int offset, int length) {
            try {
                return reader.readValue(json, offset, length);
            } catch (IOException | RuntimeException e) {
                throw UnstorableValue.behind(e, "cannot be read back as the declared type");
            }
        }
    }

    private static final class LimitedBuffer extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            if (count + length > GraphCheck.MAX_BYTES) {
                throw UnstorableValue.tooLarge();
            }
            super.write(bytes, offset, length);
        }
    }
}
