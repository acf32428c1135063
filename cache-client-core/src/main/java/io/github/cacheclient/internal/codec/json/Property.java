package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotationMap;
import com.fasterxml.jackson.databind.introspect.TypeResolutionContext;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import java.lang.annotation.Annotation;
import java.util.List;

/** A stored field as Jackson sees it, with the type variables of its class filled in. */
record Property(Slot slot, SerializedString name, JavaType type, AnnotatedField member) {

    static List<Property> of(JavaType bean, TypeFactory types) {
        JavaType whole = Declared.unfolded(bean);
        return Layout.of(bean.getRawClass()).stored().stream()
                .map(slot -> of(slot, whole.findSuperType(slot.field().getDeclaringClass()), types))
                .toList();
    }

    private static Property of(Slot slot, JavaType owner, TypeFactory types) {
        AnnotationMap annotations = new AnnotationMap();
        for (Annotation annotation : slot.field().getAnnotations()) {
            annotations.add(annotation);
        }
        AnnotatedField member = new AnnotatedField(
                new TypeResolutionContext.Basic(types, owner.getBindings()), slot.field(), annotations);
        return new Property(slot, new SerializedString(slot.name()), Declared.unfolded(member.getType()), member);
    }
}
