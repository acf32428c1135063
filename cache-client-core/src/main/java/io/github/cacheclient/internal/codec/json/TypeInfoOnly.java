package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows Jackson the annotations that name subtypes, and hides the rest, which are meant for HTTP. */
final class TypeInfoOnly extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    private final AnnotationIntrospector jackson = new JacksonAnnotationIntrospector();

    @Override
    public @Nullable TypeResolverBuilder<?> findTypeResolver(MapperConfig<?> config, AnnotatedClass on, JavaType base) {
        return UntypedJson.covers(base.getRawClass())
                ? new UntypedJson.Tagging()
                : selfContained(on, jackson.findTypeResolver(config, on, base));
    }

    @Override
    public @Nullable TypeResolverBuilder<?> findPropertyTypeResolver(
            MapperConfig<?> config, AnnotatedMember on, JavaType base) {
        return selfContained(on, jackson.findPropertyTypeResolver(config, on, base));
    }

    @Override
    public @Nullable TypeResolverBuilder<?> findPropertyContentTypeResolver(
            MapperConfig<?> config, AnnotatedMember on, JavaType container) {
        return selfContained(on, jackson.findPropertyContentTypeResolver(config, on, container));
    }

    /** A sealed type need not list its subtypes again, as with Jackson 3. */
    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated on) {
        List<NamedType> listed = jackson.findSubtypes(on);
        return listed == null && on instanceof AnnotatedClass && on.getRawType().isSealed()
                ? Stream.of(on.getRawType().getPermittedSubclasses())
                        .map(NamedType::new)
                        .toList()
                : listed;
    }

    @Override
    public String findTypeName(AnnotatedClass on) {
        return jackson.findTypeName(on);
    }

    /** A type id that relies on a getter or on a sibling would be missing from the fields, so we write it ourselves. */
    private static @Nullable TypeResolverBuilder<?> selfContained(
            Annotated on, @Nullable TypeResolverBuilder<?> found) {
        JsonTypeInfo info = on.getAnnotation(JsonTypeInfo.class);
        boolean borrowed = info != null
                && (info.include() == JsonTypeInfo.As.EXISTING_PROPERTY
                        || info.include() == JsonTypeInfo.As.EXTERNAL_PROPERTY);
        return found != null && borrowed ? found.inclusion(JsonTypeInfo.As.PROPERTY) : found;
    }
}
