package io.github.cacheclient.internal.format;

import static io.github.cacheclient.internal.format.Fixtures.assertSame;
import static io.github.cacheclient.internal.format.Fixtures.instance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.ValueFormat;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two builds of an application, compiled here, share an entry as they would during a deploy. */
class ChangedClassTest {
    private static final String BUILD = """
            import java.math.BigDecimal;
            import java.util.*;
            public class Item {
                public long price = 1999; public String name = "tea";
                public Size size = Size.SMALL;
                public List<Line> lines = List.of(new Line());
                public Map<String, Colour> colours = Map.of("lid", Colour.RED);
                public Line extra = /* extra */ null;
                public Object anything = /* anything */ null;
                public enum Size { SMALL, LARGE }
                public enum Colour { RED, BLUE }
                public static class Line { public int count = 2; }
                public static class Gift extends Line { public String note = "hi"; }
                public static class Coupon { public int percent = 5; }
            }
            """;
    private static final String OPEN_BUILD =
            BUILD.replace("/* extra */ null", "new Gift()").replace("/* anything */ null", "new Coupon()");

    @TempDir
    static Path directory;

    private static Build closed;
    private static Build open;

    private record Build(StoredFormat<Object> format, Object value) {
        static Build of(String source) throws Exception {
            Path classes = Files.createTempDirectory(directory, "build");
            Path file = Files.writeString(classes.resolve("Item.java"), source);
            assertThat(ToolProvider.getSystemJavaCompiler()
                            .run(null, null, null, "-proc:none", "-cp", classes.toString(), file.toString()))
                    .isZero();
            Class<?> item = new URLClassLoader(new URL[] {classes.toUri().toURL()}, Build.class.getClassLoader())
                    .loadClass("Item");
            Build build = new Build(instance().of(item), item.getConstructor().newInstance());
            // It has loaded such a value before, so no miss is for want of a class.
            build.format.write(build.value);
            return build;
        }

        Object read(Build writer, ValueFormat form) {
            return format.read(writer.format.in(form).writeExpiring(writer.value, 5), true)
                    .value();
        }
    }

    @BeforeAll
    static void compileTheFirstBuilds() throws Exception {
        closed = Build.of(BUILD);
        open = Build.of(OPEN_BUILD);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "long price = 1999 | long cost = 1999",
                "long price = 1999 | BigDecimal price = new BigDecimal(\"19.99\")",
                "long price = 1999 | boolean onSale = true; public long price = 1999",
                "int count | double count",
                "SMALL, LARGE | SMALL, MEDIUM, LARGE",
                "RED, BLUE | RED, GREEN"
            })
    void aChangedFieldNestedClassOrEnumIsAMissBothWaysInBothForms(String before, String after) throws Exception {
        Build changed = Build.of(BUILD.replace(before, after));

        assertMissesBothWays(closed, changed, ValueFormat.JSON);
        assertMissesBothWays(closed, changed, ValueFormat.BINARY);
    }

    @ParameterizedTest
    @CsvSource({"String note, String card", "int percent, int cents"})
    void aChangedSubtypeOrBeanInAnObjectFieldIsAMissBothWays(String before, String after) throws Exception {
        assertMissesBothWays(open, Build.of(OPEN_BUILD.replace(before, after)), ValueFormat.AUTO);
    }

    @Test
    void aNewMethodAndAnotherOrderOfFieldsAndConstantsKeepTheEntries() throws Exception {
        Build rebuilt = Build.of(OPEN_BUILD
                .replace(
                        "public long price = 1999; public String name = \"tea\";",
                        "public String name; public long price; transient int cached; long twice() { return 2 * price; }")
                .replace("class Line {", "class Line { transient int cached;")
                .replace("SMALL, LARGE", "LARGE, SMALL"));

        for (Build writer : List.of(closed, open)) {
            assertThat(rebuilt.read(writer, ValueFormat.AUTO))
                    .hasFieldOrPropertyWithValue("price", 1999L)
                    .hasFieldOrPropertyWithValue("name", "tea")
                    .extracting("size")
                    .hasToString("SMALL");
        }
    }

    @Test
    void aBuildInALoaderOfItsOwnMayHaveClassesThatAreNotPublic() throws Exception {
        Build build = Build.of(
                OPEN_BUILD.replace(
                        "public enum Size",
                        "private record Note(int id) {} Note note = new Note(1); List<Note> notes = List.of(note); public enum Size"));

        assertSame(build.read(build, ValueFormat.BINARY), build.value);
    }

    /** No entry records a class that it holds no instance of, so such a class must not decide where fields go. */
    @ParameterizedTest
    @ValueSource(
            strings = {"final class Unused {}", "class Unused extends ArrayList<String> {}", "interface Unused {}"})
    void aChangeToTheClassOfANullFieldMovesNoOtherField(String changed) throws Exception {
        String source = OPEN_BUILD.replace(
                "public enum Size",
                "public Line a = new Gift(), b = new Line(), y = new Gift(), z; public Unused m; static class Unused {} public enum Size");
        Build before = Build.of(source);
        Build after = Build.of(source.replace("class Unused {}", changed));

        assertSame(after.read(before, ValueFormat.BINARY), after.value);
    }

    private static void assertMissesBothWays(Build one, Build other, ValueFormat form) {
        assertSame(other.read(other, form), other.value);
        assertThatThrownBy(() -> other.read(one, form)).isInstanceOf(UnstorableValue.class);
        assertThatThrownBy(() -> one.read(other, form)).isInstanceOf(UnstorableValue.class);
    }
}
