package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.databind.AbstractTypeResolver;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.type.ReferenceType;
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sets up a mapper. Jackson does the scalars, containers and {@code @JsonTypeInfo}. Beans and records go by
 * {@link Layout}, because Jackson's idea of a property follows getters, annotations and its own version.
 */
final class FieldMapper extends SimpleModule {
    private static final long serialVersionUID = 1L;

    /** The one member of an object that stands for one of its class's {@link Constants}. */
    static final String CONSTANT = "@constant";

    /** The other JDK classes are refused: writing or reading one may drain it, load a class or look up a host. */
    private static final Set<Class<?>> LEFT_TO_JACKSON = Set.of(
            Object.class,
            Serializable.class,
            Number.class,
            CharSequence.class,
            Iterable.class,
            AtomicBoolean.class,
            AtomicInteger.class,
            AtomicLong.class);

    /** Keeps the order in which the loader's sets and maps iterate. */
    private static final Map<Class<?>, Class<?>> ORDERED = Map.of(
            Set.class, LinkedHashSet.class, HashSet.class, LinkedHashSet.class, HashMap.class, LinkedHashMap.class);

    static ObjectMapper create() {
        JsonFactory factory = new JsonFactoryBuilder()
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .build();
        return JsonMapper.builder(factory)
                .typeFactory(new StoredTypeNames())
                .annotationIntrospector(new TypeInfoOnly())
                .visibility(PropertyAccessor.GETTER, JsonAutoDetect.Visibility.NONE)
                .visibility(PropertyAccessor.SETTER, JsonAutoDetect.Visibility.NONE)
                .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .polymorphicTypeValidator(new SubtypesOnly())
                .enable(
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT, DeserializationFeature.WRAP_EXCEPTIONS)
                .disable(SerializationFeature.WRAP_EXCEPTIONS)
                .addModule(new FieldMapper())
                .build();
    }

    @Override
    public void setupModule(SetupContext context) {
        context.addSerializers(new Writers());
        context.addDeserializers(new Readers());
        context.addKeySerializers(new TimeJson.KeyWriters());
        context.addKeyDeserializers((type, config, description) -> TimeJson.keyReader(type.getRawClass()));
        context.addAbstractTypeResolver(new AbstractTypeResolver() {
            @Override
            public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
                Class<?> ordered = ORDERED.get(type.getRawClass());
                return ordered == null ? null : config.getTypeFactory().constructSpecializedType(type, ordered);
            }
        });
    }

    private static boolean leftToJackson(Class<?> type) {
        return Scalars.isImmutable(type) || LEFT_TO_JACKSON.contains(type) || JsonNode.class.isAssignableFrom(type);
    }

    static UnstorableValue unsupported(JavaType type) {
        return UnstorableValue.notText("holds a " + type.getRawClass().getName() + ", which has no form in JSON");
    }

    private static final class Writers extends Serializers.Base {
        @Override
        public @Nullable JsonSerializer<?> findSerializer(
                SerializationConfig config, JavaType type, BeanDescription description) {
            Class<?> raw = type.getRawClass();
            if (Scalars.timeFormat(raw) != null) {
                return new TimeJson.Writer();
            } else if (raw == Optional.class) {
                return new OptionalJson.Writer(type);
            }
            return leftToJackson(raw) ? null : new BeanWriter(type);
        }

        @Override
        public JsonSerializer<?> findReferenceSerializer(
                SerializationConfig config,
                ReferenceType type,
                BeanDescription description,
                TypeSerializer contentTypes,
                JsonSerializer<Object> content) {
            return new BeanWriter(type);
        }
    }

    private static final class Readers extends Deserializers.Base {
        @Override
        public @Nullable JsonDeserializer<?> findBeanDeserializer(
                JavaType type, DeserializationConfig config, BeanDescription description) {
            Class<?> raw = type.getRawClass();
            if (raw == Optional.class) {
                return new OptionalJson.Reader(type);
            } else if (UntypedJson.covers(raw)) {
                return new UntypedJson.Reader();
            }
            JsonDeserializer<?> time = TimeJson.reader(raw);
            return time != null || leftToJackson(raw) ? time : new BeanReader(type, config);
        }

        @Override
        public @Nullable JsonDeserializer<?> findEnumDeserializer(
                Class<?> type, DeserializationConfig config, BeanDescription description) {
            return TimeJson.reader(type);
        }
    }
}
