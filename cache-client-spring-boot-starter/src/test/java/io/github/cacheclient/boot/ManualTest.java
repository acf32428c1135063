package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern EXAMPLE = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
    private static final Pattern FILE_LINK = Pattern.compile("]\\((?!http|#)([^)#]+)");

    /** What the examples take for granted. */
    private static final String SURROUNDINGS = """
            import io.github.cacheclient.*;
            import io.github.cacheclient.boot.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.stream.*;
            import javax.annotation.Resource;
            import org.springframework.beans.factory.annotation.*;
            import org.springframework.cache.annotation.*;
            import org.springframework.context.annotation.*;
            import org.springframework.core.*;
            import org.springframework.data.redis.connection.*;
            import org.springframework.data.redis.connection.lettuce.*;
            import org.springframework.transaction.annotation.*;
            import org.springframework.transaction.support.*;

            abstract class Example%d {
                interface Shop { Long getId(); }
                interface ShopType {}
                interface Tenant { static String current() { return ""; } }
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

    private static List<String> found(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page))
                .results()
                .map((MatchResult match) -> match.group(1))
                .toList();
    }

    @Test
    void everyJavaExampleCompiles(@TempDir Path classes) throws IOException {
        List<JavaFileObject> sources = new ArrayList<>();
        for (Path page : pages()) {
            if (page.endsWith("sample-app.md")) {
                continue; // Its examples are excerpts of the sample, whose classes this module does not have.
            }
            for (String example : found(EXAMPLE, page)) {
                sources.add(source(page, sources.size(), example));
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
    private static JavaFileObject source(Path page, int number, String example) {
        String members = example.startsWith("@")
                ? example.replace("…", "throw new UnsupportedOperationException();")
                : "void run() {\n" + example + "}";
        URI name = URI.create("string:///" + page.getFileName() + "/Example" + number + ".java");
        return new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return SURROUNDINGS.formatted(number, members);
            }
        };
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : pages()) {
            for (String link : found(FILE_LINK, page)) {
                assertThat(page.resolveSibling(link)).as("linked from %s", page).exists();
            }
        }
    }
}
