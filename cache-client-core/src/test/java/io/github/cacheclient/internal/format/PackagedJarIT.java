package io.github.cacheclient.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/** The published jar has its own Fory, so that an application's copy, of any version, is neither used nor disturbed. */
class PackagedJarIT {
    private static Path jar() throws Exception {
        return Path.of(StoredFormat.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    }

    @Test
    void theJarHoldsForyOnlyUnderOurOwnNameAndWithItsLicence() throws Exception {
        assertThatThrownBy(() -> Class.forName("org.apache.fory.Fory")).isInstanceOf(ClassNotFoundException.class);
        try (JarFile jar = new JarFile(jar().toFile())) {
            assertThat(jar.isMultiRelease()).isTrue();
            assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
                    .contains(
                            "io/github/cacheclient/internal/shaded/fory/Fory.class",
                            "META-INF/versions/25/io/github/cacheclient/internal/shaded/fory/memory/MemoryBuffer.class",
                            "META-INF/licenses/NOTICE-fory")
                    .noneMatch(name -> name.contains("org/apache") || name.contains("module-info"));
        }
    }

    @Test
    void thePublishedPomDoesNotListFory() throws Exception {
        assertThat(Files.readString(jar().resolveSibling(".flattened-pom.xml")))
                .contains("jackson-databind")
                .doesNotContain("fory");
    }
}
