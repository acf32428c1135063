package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.type.WritableTypeId;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.std.UntypedObjectDeserializer;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.TypeSerializerBase;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where only {@code Object} is declared, as in a row of {@code Map<String, Object>}, a column value that JSON would read
 * as another class is tagged: {@code {"@long":1}}. The tags are a closed list, so stored text never chooses a class.
 */
final class UntypedJson {
    private static final Map<Class<?>, String> TAGS = Map.ofEntries(
            Map.entry(Byte.class, "@byte"),
            Map.entry(Short.class, "@short"),
            Map.entry(Long.class, "@long"),
            Map.entry(Float.class, "@float"),
            Map.entry(BigInteger.class, "@bigint"),
            Map.entry(BigDecimal.class, "@decimal"),
            Map.entry(Character.class, "@char"),
            Map.entry(byte[].class, "@bytes"),
            Map.entry(UUID.class, "@uuid"),
            Map.entry(Date.class, "@date"),
            Map.entry(Instant.class, "@instant"),
            Map.entry(LocalDate.class, "@localDate"),
            Map.entry(LocalTime.class, "@localTime"),
            Map.entry(LocalDateTime.class, "@localDateTime"),
            Map.entry(OffsetDateTime.class, "@offsetDateTime"),
            Map.entry(ZonedDateTime.class, "@zonedDateTime"));

    private static final Map<String, Class<?>> TYPES = new HashMap<>();

    static {
        TAGS.forEach((type, tag) -> TYPES.put(tag, type));
    }

    private UntypedJson() {}

    static boolean covers(Class<?> declared) {
        return declared == Object.class || declared == Serializable.class;
    }

    private static @Nullable String tagOf(Object value) {
        if (value instanceof Long number && number != number.intValue()) {
            return null;
        }
        return TAGS.get(value instanceof Date ? Date.class : value.getClass());
    }

    /** Jackson tells a writer what was declared only through its hook for type ids. */
    static final class Tagging extends StdTypeResolverBuilder {
        @Override
        public TypeSerializer buildTypeSerializer(
                SerializationConfig config, JavaType base, Collection<NamedType> all) {
            return new Writer();
        }

        @Override
        public @Nullable TypeDeserializer buildTypeDeserializer(
                DeserializationConfig config, JavaType base, Collection<NamedType> all) {
            return null;
        }
    }

    private static final class Writer extends TypeSerializerBase {
        Writer() {
            super(null, null);
        }

        @Override
        public TypeSerializer forProperty(BeanProperty property) {
            return this;
        }

        @Override
        public JsonTypeInfo.As getTypeInclusion() {
            return JsonTypeInfo.As.WRAPPER_OBJECT;
        }

        @Override
        public WritableTypeId writeTypePrefix(JsonGenerator out, WritableTypeId id) throws IOException {
            String tag = tagOf(id.forValue);
            if (tag != null) {
                out.writeStartObject();
                out.writeFieldName(tag);
            } else if (id.valueShape == JsonToken.START_OBJECT) {
                out.writeStartObject();
            } else if (id.valueShape == JsonToken.START_ARRAY) {
                out.writeStartArray();
            }
            return id;
        }

        @Override
        public WritableTypeId writeTypeSuffix(JsonGenerator out, WritableTypeId id) throws IOException {
            if (id.valueShape == JsonToken.START_OBJECT || tagOf(id.forValue) != null) {
                out.writeEndObject();
            } else if (id.valueShape == JsonToken.START_ARRAY) {
                out.writeEndArray();
            }
            return id;
        }
    }

    @SuppressWarnings("serial")
    static final class Reader extends UntypedObjectDeserializer {
        Reader() {
            super((JavaType) null, (JavaType) null);
        }

        @Override
        protected Object mapObject(JsonParser in, DeserializationContext context) throws IOException {
            Class<?> tagged = in.hasToken(JsonToken.START_OBJECT) ? TYPES.get(in.nextFieldName()) : null;
            if (tagged == null) {
                return super.mapObject(in, context);
            }
            in.nextToken();
            Object value = context.readValue(in, tagged);
            if (in.nextToken() != JsonToken.END_OBJECT) {
                throw new UnstorableValue("is a map whose first key is the tag " + TAGS.get(tagged));
            }
            return value;
        }
    }
}
