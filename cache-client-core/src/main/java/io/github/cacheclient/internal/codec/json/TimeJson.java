package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.std.StdScalarDeserializer;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.Scalars.TimeFormat;
import java.io.IOException;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Gives Jackson the time formats of {@link Scalars}, for values and for map keys. */
final class TimeJson {
    private TimeJson() {}

    static @Nullable JsonDeserializer<?> reader(Class<?> type) {
        TimeFormat format = Scalars.timeFormat(type);
        return format == null ? null : new Reader(type, format);
    }

    static @Nullable KeyDeserializer keyReader(Class<?> type) {
        TimeFormat format = Scalars.timeFormat(type);
        if (format == null) {
            return null;
        }
        return new KeyDeserializer() {
            @Override
            public Object deserializeKey(String key, DeserializationContext context) {
                return type.cast(format.fromText().apply(key));
            }
        };
    }

    @SuppressWarnings("serial")
    static final class Writer extends StdScalarSerializer<Object> {
        Writer() {
            super(Object.class);
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
            if (value.getClass() == Date.class) {
                out.writeNumber(Scalars.text(value));
            } else {
                out.writeString(Scalars.text(value));
            }
        }
    }

    static final class KeyWriters extends Serializers.Base {
        @Override
        public @Nullable JsonSerializer<?> findSerializer(
                SerializationConfig config, JavaType type, BeanDescription description) {
            if (Scalars.timeFormat(type.getRawClass()) == null) {
                return null;
            }
            return new JsonSerializer<Object>() {
                @Override
                public void serialize(Object key, JsonGenerator out, SerializerProvider provider) throws IOException {
                    out.writeFieldName(Scalars.text(key));
                }
            };
        }
    }

    @SuppressWarnings("serial")
    private static final class Reader extends StdScalarDeserializer<Object> {
        private final TimeFormat format;

        Reader(Class<?> type, TimeFormat format) {
            super(type);
            this.format = format;
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return handledType()
                    .cast(
                            in.hasToken(JsonToken.VALUE_NUMBER_INT)
                                    ? format.fromNumber().apply(in.getLongValue())
                                    : format.fromText().apply(in.getText()));
        }
    }
}
