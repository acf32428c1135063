package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.jsontype.DefaultBaseTypeLimitingValidator;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.asm.ClassReader;
import org.springframework.core.NativeDetector;

/**
 * Lets a type id of {@code Id.CLASS} name only a subtype of the annotated type. Jackson would load and initialise the
 * class in order to find that out, so this reads the class file instead.
 */
final class SubtypesOnly extends DefaultBaseTypeLimitingValidator {

    private static final long serialVersionUID = 1L;

    @Override
    public Validity validateSubClassName(MapperConfig<?> config, JavaType base, String name) {
        // A native image has no class files, and loads nothing at run time.
        boolean allowed = NativeDetector.inNativeImage() || isSubtype(name.replace('.', '/'), base.getRawClass());
        return allowed ? Validity.ALLOWED : Validity.DENIED;
    }

    private static boolean isSubtype(String internalName, Class<?> base) {
        if (internalName.equals(base.getName().replace('.', '/'))) {
            return true;
        }
        // These are the loaders that Jackson tries.
        Optional<URL> found = Stream.of(Thread.currentThread().getContextClassLoader(), JavaType.class.getClassLoader())
                .filter(Objects::nonNull)
                .map(loader -> loader.getResource(internalName + ".class"))
                .filter(Objects::nonNull)
                .findFirst();
        if (found.isEmpty()) {
            return false;
        }
        try (InputStream file = found.get().openStream()) {
            ClassReader type = new ClassReader(file);
            return Stream.concat(Stream.ofNullable(type.getSuperName()), Stream.of(type.getInterfaces()))
                    .anyMatch(parent -> !parent.equals("java/lang/Object") && isSubtype(parent, base));
        } catch (IOException unreadable) {
            throw UnstorableValue.behind(unreadable, "names a class whose file cannot be read");
        }
    }
}
