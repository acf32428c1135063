package example;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** The jars' hints for native images match what is in the jars, and in the Spring that they run on. */
@Tag("hints")
class NativeHintsTest {
    private final PathMatchingResourcePatternResolver classPath = new PathMatchingResourcePatternResolver();

    @Test
    void everyScriptIsIncluded() throws IOException {
        String pattern =
                hints("resource").get(0).at("/resources/includes/0/pattern").asText();

        assertThat(classPath.getResources("classpath*:io/github/cacheclient/lua/**/*.lua"))
                .isNotEmpty()
                .allSatisfy(script -> assertThat(script.getURL().toString().replaceFirst(".*!/", ""))
                        .matches(pattern));
    }

    @Test
    void everyHintNamesAMemberThatExists() throws Exception {
        assertThat(hints("reflect")).hasSize(2);
        for (JsonNode file : hints("reflect")) {
            for (JsonNode hint : file) {
                String name = hint.get("name").asText();
                if (!name.matches(".*\\.(hibernate|hutool|micrometer)\\..*")) {
                    Class<?> type = Class.forName(name);
                    assertThat(type.getDeclaredFields())
                            .extracting(Field::getName)
                            .containsAll(hint.path("fields").findValuesAsText("name"));
                    assertThat(type.getDeclaredMethods())
                            .extracting(Method::getName)
                            .containsAll(hint.path("methods").findValuesAsText("name"));
                }
            }
        }
    }

    private List<JsonNode> hints(String kind) throws IOException {
        List<JsonNode> files = new ArrayList<>();
        for (Resource file : classPath.getResources(
                "classpath*:META-INF/native-image/io.github.cacheclient/*/" + kind + "-config.json")) {
            try (InputStream json = file.getInputStream()) {
                files.add(new ObjectMapper().readTree(json));
            }
        }
        return files;
    }
}
