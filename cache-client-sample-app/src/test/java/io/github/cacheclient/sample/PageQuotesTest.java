package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PageQuotesTest {
    private static final Path RESOURCES = Path.of("src/main/resources");
    private static final Path DRILLS = Path.of("src/main/java/io/github/cacheclient/sample/drill");

    @Test
    void thePageQuotesTheCodeThatRuns() throws IOException {
        List<MatchResult> quotes = Pattern.compile("<pre data-source=\"(.+?)\">(.+?)</pre>", Pattern.DOTALL)
                .matcher(Files.readString(RESOURCES.resolve("static/index.html")))
                .results()
                .toList();

        assertThat(quotes).hasSizeGreaterThanOrEqualTo(12);
        for (MatchResult quote : quotes) {
            String file = quote.group(1);
            assertThat(Files.readString((file.endsWith(".yml") ? RESOURCES : DRILLS).resolve(file)))
                    .containsSubsequence(quote.group(2)
                            .lines()
                            .map(String::strip)
                            .filter(line -> !line.startsWith("//"))
                            .toList());
        }
    }
}
