package io.github.cacheclient.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Predicate;

/** Defines some classes a second time, as Spring Boot's devtools do, and hides others. */
class ReloadingLoader extends ClassLoader {
    private final Predicate<String> reloaded;
    private final List<String> hidden;

    ReloadingLoader(Predicate<String> reloaded, String... hiddenPrefixes) {
        super(ReloadingLoader.class.getClassLoader());
        this.reloaded = reloaded;
        this.hidden = List.of(hiddenPrefixes);
    }

    byte[] transform(String name, byte[] code) {
        return code;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (hidden.stream().anyMatch(name::startsWith)) {
            throw new ClassNotFoundException(name);
        }
        Class<?> known = findLoadedClass(name);
        if (known != null || !reloaded.test(name) || getResource(name.replace('.', '/') + ".class") == null) {
            return known != null ? known : super.loadClass(name, resolve);
        }
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] code = transform(name, in.readAllBytes());
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
