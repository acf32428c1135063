package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.type.WritableTypeId;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanSerializerFactory;
import com.fasterxml.jackson.databind.ser.ContainerSerializer;
import io.github.cacheclient.internal.codec.Constants;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes every stored field, nulls included, so that no initialiser replaces one when it is read. */
final class BeanWriter extends JsonSerializer<Object> {
    private final JavaType type;
    private final @Nullable Constants constants;
    private volatile FieldWriter @Nullable [] fields;

    BeanWriter(JavaType type) {
        this.type = type;
        this.constants = Kind.of(type.getRawClass()) == Kind.BEAN ? Constants.of(type.getRawClass()) : null;
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
        serializeWithType(value, out, provider, null);
    }

    @Override
    public void serializeWithType(
            Object given, JsonGenerator out, SerializerProvider provider, @Nullable TypeSerializer ids)
            throws IOException {
        Object value = LazyState.loaded(given);
        if (value.getClass() != type.getRawClass()) {
            write(provider.findValueSerializer(specialized(type, value, provider), null), ids, value, out, provider);
        } else if (ids == null) {
            out.writeStartObject();
            writeFields(value, out, provider);
            out.writeEndObject();
        } else {
            WritableTypeId id = ids.writeTypePrefix(out, ids.typeId(value, JsonToken.START_OBJECT));
            writeFields(value, out, provider);
            ids.writeTypeSuffix(out, id);
        }
    }

    private void writeFields(Object bean, JsonGenerator out, SerializerProvider provider) throws IOException {
        String constant = constants == null ? null : constants.nameOf(bean);
        if (constant != null) {
            String home = type.getRawClass().getName() + ".";
            out.writeStringField(
                    FieldMapper.CONSTANT, constant.startsWith(home) ? constant.substring(home.length()) : constant);
            return;
        }
        for (FieldWriter field : fields(provider)) {
            try {
                field.write(bean, out, provider);
            } catch (IOException | RuntimeException e) {
                throw UnstorableValue.behind(e, "cannot be written as JSON")
                        .in(field.property.slot().name());
            }
        }
    }

    private FieldWriter[] fields(SerializerProvider provider) throws JsonMappingException {
        FieldWriter[] known = fields;
        if (known == null) {
            if (Kind.of(type.getRawClass()) != Kind.BEAN) {
                throw FieldMapper.unsupported(type);
            }
            if (Layout.of(type.getRawClass()).complete().isInterned()) {
                throw UnstorableValue.notText("holds a " + type.getRawClass().getName() + ", which serializes itself");
            }
            List<Property> properties = Property.of(type, provider.getTypeFactory());
            known = new FieldWriter[properties.size()];
            for (int i = 0; i < known.length; i++) {
                known[i] = new FieldWriter(properties.get(i), provider.getConfig());
            }
            fields = known;
        }
        return known;
    }

    private static JavaType specialized(JavaType declared, Object value, SerializerProvider provider) {
        return declared.getRawClass().isInstance(value)
                ? provider.constructSpecializedType(declared, value.getClass())
                : provider.constructType(value.getClass());
    }

    private static void write(
            JsonSerializer<Object> serializer,
            @Nullable TypeSerializer ids,
            Object value,
            JsonGenerator out,
            SerializerProvider provider)
            throws IOException {
        if (ids == null) {
            serializer.serialize(value, out, provider);
        } else {
            serializer.serializeWithType(value, out, provider, ids);
        }
    }

    private record Choice(Class<?> valueClass, JsonSerializer<Object> serializer) {}

    private static final class FieldWriter {
        private final Property property;
        private final @Nullable TypeSerializer ids;
        private final @Nullable TypeSerializer contentIds;

        /** Immutable, so a thread sees a whole choice or makes its own. */
        private @Nullable Choice last;

        FieldWriter(Property property, SerializationConfig config) throws JsonMappingException {
            BeanSerializerFactory factory = BeanSerializerFactory.instance;
            JavaType type = property.type();
            this.property = property;
            this.ids = factory.findPropertyTypeSerializer(type, config, property.member());
            this.contentIds = type.isContainerType()
                    ? factory.findPropertyContentTypeSerializer(type, config, property.member())
                    : null;
        }

        void write(Object bean, JsonGenerator out, SerializerProvider provider) throws IOException {
            Object value = property.slot().get(bean);
            out.writeFieldName(property.name());
            if (value == null) {
                out.writeNull();
                return;
            }
            Choice choice = last;
            if (choice == null || choice.valueClass() != value.getClass()) {
                choice = new Choice(value.getClass(), serializerFor(value, provider));
                last = choice;
            }
            BeanWriter.write(choice.serializer(), ids, value, out, provider);
        }

        @SuppressWarnings("unchecked")
        private JsonSerializer<Object> serializerFor(Object value, SerializerProvider provider)
                throws JsonMappingException {
            JavaType declared = property.type();
            JsonSerializer<Object> found = provider.findValueSerializer(
                    declared.isContainerType() ? declared : specialized(declared, value, provider), null);
            return contentIds != null && found instanceof ContainerSerializer<?> container
                    ? (JsonSerializer<Object>) container.withValueTypeSerializer(contentIds)
                    : found;
        }
    }
}
