package io.github.cacheclient;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericDeclaration;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the public API to its listing in {@code api.txt}, so that no change to it goes unseen. */
class ApiListingTest {
    private static final Path LISTING = Path.of("api.txt");
    private static final String ROOT = "io.github.cacheclient";
    private static final String EXTENSION = "[extension] ";

    @Test
    void theListingIsThatOfTheClasses() throws Exception {
        List<String> actual = listing();
        if (Boolean.getBoolean("api.update")) {
            Files.write(LISTING, actual);
        }

        assertThat(differences(Files.readAllLines(LISTING), actual))
                .as("The public API differs from api.txt. If that is meant, run `mvn test -pl cache-client-core -am"
                        + " -Dtest=ApiListingTest -Dsurefire.failIfNoSpecifiedTests=false -Dapi.update=true`, and give"
                        + " each BREAK its upgrade step in CHANGELOG.md")
                .isEmpty();
    }

    @Test
    void aLineThatIsGoneOrANewAbstractMethodOfAnOldTypeIsABreak() {
        List<String> before = List.of("A: interface", "A: gone() -> void", EXTENSION + "E: interface");
        List<String> after = List.of(
                "A: interface",
                "A: more() -> void",
                "A: must() -> void abstract",
                "B: interface",
                "B: run() -> void abstract");

        assertThat(differences(before, after))
                .containsExactly(
                        "BREAK, gone: A: gone() -> void",
                        "starter only, gone: [extension] E: interface",
                        "addition: A: more() -> void",
                        "BREAK for implementers: A: must() -> void abstract",
                        "addition: B: interface",
                        "addition: B: run() -> void abstract");
    }

    private static List<String> differences(List<String> listed, List<String> actual) {
        Set<String> oldTypes = listed.stream().map(ApiListingTest::typeOf).collect(Collectors.toSet());
        Stream<String> gone = listed.stream()
                .filter(line -> !actual.contains(line))
                .map(line -> (line.startsWith(EXTENSION) ? "starter only, gone: " : "BREAK, gone: ") + line);
        Stream<String> added = actual.stream()
                .filter(line -> !listed.contains(line))
                .map(line -> {
                    boolean breaks = line.endsWith(" abstract")
                            && oldTypes.contains(typeOf(line))
                            && !line.startsWith(EXTENSION);
                    return (breaks ? "BREAK for implementers: " : "addition: ") + line;
                });
        return Stream.concat(gone, added).toList();
    }

    private static String typeOf(String line) {
        return line.substring(0, line.indexOf(':'));
    }

    /** Returns a line for each type, supertype and member. Those of the extension package sort last. */
    static List<String> listing() {
        URL classes = CacheClient.class.getProtectionDomain().getCodeSource().getLocation();
        return new ClassFileImporter()
                .withImportOption(location -> !location.contains("/cacheclient/internal/")).importUrl(classes).stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(ApiListingTest::isVisible)
                        .flatMap(type -> describe(type).map(line -> nameOf(type) + ": " + line))
                        .map(line -> line.replaceAll(
                                "(java\\.lang|io\\.github\\.cacheclient(\\.extension)?)\\.(?=[A-Z])", ""))
                        .sorted()
                        .toList();
    }

    private static String nameOf(Class<?> type) {
        return (type.getPackageName().equals(ROOT + ".extension") ? EXTENSION : "") + type.getName();
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (isVisible(type.getModifiers()) && isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<String> describe(Class<?> type) {
        String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
        String modifiers = kind.equals("class") ? modifiers(type.getModifiers()) : "";
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class)
                .map(parent -> "(is a " + parent.getTypeName() + ")");
        Stream<String> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .map(field -> field.getName() + " -> " + field.getGenericType().getTypeName()
                        + modifiers(field.getModifiers()));
        Stream<String> calls = Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(call -> isVisible(call.getModifiers()) && !call.isSynthetic())
                .map(ApiListingTest::describe);
        return Stream.of(Stream.of("(" + kind + variables(type) + modifiers + ")"), supertypes, fields, calls)
                .flatMap(lines -> lines);
    }

    private static String describe(Executable call) {
        String signature = variables(call) + "(" + names(call.getGenericParameterTypes(), ", ") + ")";
        String thrown = call.getExceptionTypes().length == 0 ? "" : " throws " + names(call.getExceptionTypes(), ", ");
        return (call instanceof Method method
                        ? method.getName() + signature + " -> "
                                + method.getGenericReturnType().getTypeName()
                        : "new" + signature)
                + thrown
                + modifiers(call.getModifiers());
    }

    private static String variables(GenericDeclaration declaration) {
        String all = Stream.of(declaration.getTypeParameters())
                .map(variable -> variable
                        + (variable.getBounds()[0] == Object.class
                                ? ""
                                : " extends " + names(variable.getBounds(), " & ")))
                .collect(Collectors.joining(", "));
        return all.isEmpty() ? "" : "<" + all + ">";
    }

    private static String names(Type[] types, String separator) {
        return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(separator));
    }

    private static String modifiers(int all) {
        int shown = all & (Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT);
        return shown == 0 ? "" : " " + Modifier.toString(shown);
    }
}
