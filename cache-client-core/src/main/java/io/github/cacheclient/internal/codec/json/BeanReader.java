package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerFactory;
import com.fasterxml.jackson.databind.deser.impl.TypeWrappedDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import io.github.cacheclient.internal.codec.Constants;
import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.HeapLimit;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads members into fields. Members in the order that we write them are matched as bytes, with no look-up. */
final class BeanReader extends JsonDeserializer<Object> {
    private final JavaType type;
    private final boolean bean;
    private final FieldReader[] fields;
    private final Map<String, Integer> positions;

    BeanReader(JavaType type, DeserializationConfig config) {
        this.type = type;
        this.bean = Kind.of(type.getRawClass()) == Kind.BEAN && !type.isAbstract();
        this.positions = bean ? Layout.of(type.getRawClass()).positions() : Map.of();
        this.fields = bean
                ? Property.of(type, config.getTypeFactory()).stream()
                        .map(FieldReader::new)
                        .toArray(FieldReader[]::new)
                : new FieldReader[0];
    }

    @Override
    public boolean isCachable() {
        return true;
    }

    @Override
    public Object deserializeWithType(JsonParser in, DeserializationContext context, TypeDeserializer ids)
            throws IOException {
        return ids.deserializeTypedFromAny(in, context);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
        if (!bean) {
            throw type.isAbstract()
                    ? UnstorableValue.notText(
                            "is declared as the abstract " + type.getRawClass().getName())
                    : FieldMapper.unsupported(type);
        }
        @Nullable Object[] values = new Object[fields.length];
        int next = 0;
        int missing = fields.length;
        boolean unknown = false;
        Object constant = null;
        // After a type id, the parser is already inside the object.
        boolean expected = in.hasToken(JsonToken.START_OBJECT) && advance(in, next);
        while (in.hasToken(JsonToken.FIELD_NAME)) {
            int position = expected ? next : positions.getOrDefault(in.currentName(), -1);
            in.nextToken();
            if (position < 0 && FieldMapper.CONSTANT.equals(in.currentName())) {
                constant = constantNamed(in.getText());
                in.skipChildren();
            } else if (position < 0) {
                unknown = true;
                in.skipChildren();
            } else {
                missing -= values[position] == null ? 1 : 0;
                values[position] = fields[position].read(in, context);
                next = position + 1;
            }
            expected = advance(in, next);
        }
        if (!in.hasToken(JsonToken.END_OBJECT) || (unknown && next == 0 && fields.length > 0)) {
            throw new UnstorableValue(
                    "is not an object with a field of " + type.getRawClass().getName());
        }
        if (missing > 0 && constant == null) {
            countMissing(missing, context);
        }
        return constant != null ? constant : Creator.of(type.getRawClass()).create(values);
    }

    /** The name lacks its class if that is the constant's own. */
    private Object constantNamed(String name) {
        Class<?> raw = type.getRawClass();
        return raw.cast(Constants.of(raw).named(name.contains(".") ? name : raw.getName() + "." + name));
    }

    private static void countMissing(int fields, DeserializationContext context) {
        long total = fields + (context.getAttribute(BeanReader.class) instanceof Long earlier ? earlier : 0);
        if (total > HeapLimit.MAX_MISSING_FIELDS) {
            throw UnstorableValue.tooManyValues();
        }
        context.setAttribute(BeanReader.class, total);
    }

    /** Moves to the next member, and returns whether it is the field at this position. */
    private boolean advance(JsonParser in, int position) throws IOException {
        if (position < fields.length) {
            return in.nextFieldName(fields[position].property.name());
        }
        in.nextToken();
        return false;
    }

    private static final class FieldReader {
        private final Property property;

        /** Found at the first value, so that a field that is always null may be of any type. */
        private volatile @Nullable JsonDeserializer<Object> deserializer;

        FieldReader(Property property) {
            this.property = property;
        }

        Object read(JsonParser in, DeserializationContext context) {
            try {
                if (in.hasToken(JsonToken.VALUE_NULL) && !property.type().isPrimitive()) {
                    return Creator.NULL;
                }
                JsonDeserializer<Object> known = deserializer;
                if (known == null) {
                    known = find(context);
                    deserializer = known;
                }
                return known.deserialize(in, context);
            } catch (IOException | RuntimeException e) {
                throw UnstorableValue.behind(
                                e, "cannot be read back as " + property.type().toCanonical())
                        .in(property.slot().name());
            }
        }

        private JsonDeserializer<Object> find(DeserializationContext context) throws IOException {
            BeanDeserializerFactory factory = BeanDeserializerFactory.instance;
            DeserializationConfig config = context.getConfig();
            JavaType declared = property.type();
            TypeDeserializer ids = factory.findPropertyTypeDeserializer(config, declared, property.member());
            if (declared.isContainerType()) {
                declared = declared.withContentTypeHandler(
                        factory.findPropertyContentTypeDeserializer(config, declared, property.member()));
            }
            JsonDeserializer<Object> found = context.findContextualValueDeserializer(declared, null);
            return ids == null ? found : new TypeWrappedDeserializer(ids.forProperty(null), found);
        }
    }
}
