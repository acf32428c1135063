package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** An {@link Optional} is a list of at most one, which keeps an empty one apart from null. */
final class OptionalJson {
    private OptionalJson() {}

    private static JavaType asList(JavaType optional, TypeFactory types) {
        return types.constructCollectionType(List.class, optional.containedTypeOrUnknown(0));
    }

    static final class Writer extends JsonSerializer<Optional<?>> {
        private final JavaType type;

        Writer(JavaType type) {
            this.type = type;
        }

        @Override
        public void serialize(Optional<?> value, JsonGenerator out, SerializerProvider provider) throws IOException {
            provider.findValueSerializer(asList(type, provider.getTypeFactory()), null)
                    .serialize(value.stream().toList(), out, provider);
        }
    }

    static final class Reader extends JsonDeserializer<Optional<?>> {
        private final JavaType type;

        Reader(JavaType type) {
            this.type = type;
        }

        @Override
        public Optional<?> deserialize(JsonParser in, DeserializationContext context) throws IOException {
            List<?> content = context.readValue(in, asList(type, context.getTypeFactory()));
            if (content.size() > 1) {
                throw new UnstorableValue("is a list where an Optional is declared");
            }
            return content.stream().findFirst();
        }
    }
}
