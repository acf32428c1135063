package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual's examples to the code, its links to their targets, and the Chinese README to the English one. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern CODE_BLOCK = Pattern.compile("(?s)```(.*?)```");
    private static final Pattern JAVA = Pattern.compile("(?s)```java\\R(.*?)```");
    private static final Pattern SETTINGS = Pattern.compile("(?s)```yaml\\R(cache-client:.*?)```");
    private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

    /** Matches what a translation must keep: a heading's level, a link's target, inline code and figures. */
    private static final Pattern UNTRANSLATED =
            Pattern.compile("(^#+|]\\((?!README)[^)]+\\)|`[^`]+`|\\d+(?:[.,]\\d+)*(?:%|×| ms| µs| MiB)?|TBD)");

    private static final String IMPORTS = """
            import static org.assertj.core.api.Assertions.assertThat;

            import io.github.cacheclient.*;
            import io.github.cacheclient.boot.*;
            import java.math.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.stream.*;
            import javax.annotation.Resource;
            import org.junit.jupiter.api.*;
            import org.springframework.beans.factory.annotation.*;
            import org.springframework.boot.test.context.*;
            import org.springframework.cache.annotation.*;
            import org.springframework.context.annotation.*;
            import org.springframework.core.*;
            import org.springframework.core.task.*;
            import org.springframework.data.domain.*;
            import org.springframework.data.redis.connection.*;
            import org.springframework.data.redis.connection.lettuce.*;
            import org.springframework.data.repository.*;
            import org.springframework.data.repository.reactive.*;
            import org.springframework.http.client.*;
            import org.springframework.stereotype.*;
            import org.springframework.transaction.annotation.*;
            import org.springframework.transaction.support.*;
            import org.springframework.web.client.*;
            import reactor.core.publisher.*;
            """;

    /** What an example takes for granted, unless it is a recipe. */
    private static final String SURROUNDINGS = """
            abstract class Example%d {
                interface Shop { Long getId(); }
                interface ShopType {}
                interface AccessToken { Instant expiry(); }
                interface Shops {
                    Shop findById(Long id);
                    Map<Long, Shop> findAllById(Set<Long> ids);
                    List<ShopType> findTypes();
                    Stream<Long> streamIds();
                    void update(Shop shop);
                }
                CacheClient cacheClient;
                Shops shops;
                Shop shop;
                Long id;
            %s
            }
            """;

    private static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    @Test
    void everyJavaExampleCompiles(@TempDir Path classes) throws IOException {
        List<JavaFileObject> sources = new ArrayList<>();
        for (Path page : pages()) {
            List<String> examples = found(JAVA, Files.readString(page));
            if (page.endsWith("recipes.md")) {
                // The recipes are there to be pasted, so they get nothing but imports and each other.
                sources.add(source(page, sources.size(), String.join("\n", examples)));
            } else if (!page.endsWith("sample-app.md")) { // That page quotes classes which this module does not have.
                for (String example : examples) {
                    sources.add(source(page, sources.size(), SURROUNDINGS.formatted(sources.size(), members(example))));
                }
            }
        }
        StringWriter errors = new StringWriter();
        List<String> options = List.of("-proc:none", "-d", classes.toString());

        assertThat(sources).isNotEmpty();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .getTask(errors, null, null, options, null, sources)
                        .call())
                .as(errors::toString)
                .isTrue();
    }

    /** An example that starts with an annotation declares members; any other is a method's body. */
    private static String members(String example) {
        return example.startsWith("@")
                ? example.replace("…", "throw new UnsupportedOperationException();")
                : "void run() {\n" + example + "}";
    }

    private static JavaFileObject source(Path page, int number, String types) {
        URI name = URI.create("string:///" + page.getFileName() + "/Example" + number + ".java");
        return new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return IMPORTS + types;
            }
        };
    }

    @Test
    void everyYamlExampleIsAccepted() throws IOException {
        assertThat(found(SETTINGS, Files.readString(ROOT.resolve("docs/recipes.md"))))
                .isNotEmpty();
        for (Path page : pages()) {
            for (String example : found(SETTINGS, Files.readString(page))) {
                // Interop needs Hutool, which this module does not have.
                String yaml = example.replace("interop: true", "interop: false");

                assertThatCode(() -> Typed.withVariables(yaml, Map.of("CACHE_PASSWORD", "secret")))
                        .as("%s in %s", example, page)
                        .doesNotThrowAnyException();
            }
        }
    }

    @Test
    void everyLinkLeadsToItsFileAndHeading() throws IOException {
        for (Path page : pages()) {
            for (String link : found(LINK, prose(page))) {
                String[] fileAndAnchor = link.split("#", -1);
                Path target = fileAndAnchor[0].isEmpty() ? page : page.resolveSibling(fileAndAnchor[0]);

                assertThat(target).as("linked from %s", page).exists();
                if (fileAndAnchor.length > 1) {
                    assertThat(found(HEADING, prose(target)))
                            .map(ManualTest::anchorOf)
                            .as("%s, linked from %s", link, page)
                            .contains(fileAndAnchor[1]);
                }
            }
        }
    }

    private static String anchorOf(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("(?U)[^\\w -]", "").replace(' ', '-');
    }

    @Test
    void theChineseReadmeHasTheSameCodeApartFromComments() throws IOException {
        assertThat(codeOf("README.zh-CN.md")).isNotEmpty().containsExactlyElementsOf(codeOf("README.md"));
    }

    private static List<String> codeOf(String readme) throws IOException {
        return found(CODE_BLOCK, Files.readString(ROOT.resolve(readme))).stream()
                .map(block -> block.replaceAll("(//|#) .*", "$1"))
                .toList();
    }

    @Test
    void theChineseReadmeHasTheSameSectionsFiguresAndLinks() throws IOException {
        assertThat(outlineOf("README.zh-CN.md")).containsExactlyElementsOf(outlineOf("README.md"));
    }

    /** Lists what each heading, paragraph, list item and table cell holds. Word order within one may differ. */
    private static List<List<String>> outlineOf(String readme) throws IOException {
        return Pattern.compile("\\n{2,}|\\n- |\\|")
                .splitAsStream(prose(ROOT.resolve(readme)))
                .map(part -> found(UNTRANSLATED, part).stream().sorted().toList())
                .toList();
    }
}
