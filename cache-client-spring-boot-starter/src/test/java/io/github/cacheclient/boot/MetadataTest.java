package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the IDE metadata, the manual's page and the core's defaults to each other. */
class MetadataTest {
    private static final Map<String, JsonNode> METADATA = new HashMap<>();
    private static String page;

    @BeforeAll
    static void read() throws IOException {
        page = Files.readString(Path.of("../docs/configuration.md"));
        Path json = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
        for (JsonNode property : new ObjectMapper().readTree(json.toFile()).get("properties")) {
            METADATA.put(property.get("name").asText(), property);
        }
    }

    @Test
    void everyPropertyIsDescribed() {
        assertThat(SettingNames.namesIn(CacheClientProperties.class))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(METADATA).containsKey("cache-client." + name));
        assertThat(METADATA.values()).allMatch(property -> property.hasNonNull("description"));
        assertThat(METADATA.get("cache-client.regions").get("type").asText()).endsWith("$Region>");
    }

    @Test
    void quantitiesHaveTheirRealTypes() {
        assertThat(Stream.of("ttl", "max-stale", "jitter", "max-concurrent-loads", "namespace"))
                .map(name -> METADATA.get("cache-client." + name).get("type").asText())
                .containsExactly(
                        "java.time.Duration",
                        "java.time.Duration",
                        "java.lang.Double",
                        "java.lang.Integer",
                        "java.lang.String");
    }

    @Test
    void thePageListsEveryPropertyWithItsDefault() {
        assertThat(table("Top level")).isEqualTo(defaults());
        assertThat(table("Regions")).containsOnlyKeys(SettingNames.namesIn(CacheClientProperties.Region.class));
    }

    @Test
    void theStatedDefaultsAreTheClientsOwn() throws IOException {
        String stated = defaults().entrySet().stream()
                .filter(entry -> !entry.getValue().equals("none"))
                .map(entry -> "cache-client." + entry.getKey() + ": " + entry.getValue())
                .collect(Collectors.joining("\n"));

        assertThat(inForce(Typed.yaml(stated))).usingRecursiveComparison().isEqualTo(inForce(Typed.yaml("")));

        Map<String, String> region = table("Regions");
        assertThat(Notation.SIZE.read(defaults().get("local.max-size")).toBytes())
                .isEqualTo(RegionSettings.defaults().withLocalTier().localMaxBytes());
        assertThat(new RegionSettings.Bloom(
                        1,
                        Notation.SHARE.read(region.get("bloom.false-positive-rate")),
                        Notation.DURATION.read(region.get("bloom.max-age"))))
                .isEqualTo(new RegionSettings.Bloom(1));
    }

    @Test
    void thePagesExampleStarts() throws IOException {
        ClientExtension config = Typed.yaml(page.split("```(yaml)?", -1)[1]);

        assertThat(config.regions()).extracting(RegionReport::keyPrefix).contains("cache:shop:");
    }

    private static List<Object> inForce(ClientExtension client) {
        return List.of(
                client.lease(),
                client.redisTimeout(),
                client.outageTtl(),
                client.interop(),
                client.regions().get(0).settings());
    }

    private static Map<String, String> defaults() {
        return METADATA.entrySet().stream()
                .filter(entry -> entry.getKey().matches("cache-client\\.(?!regions).*"))
                .collect(Collectors.toMap(
                        entry -> entry.getKey().substring("cache-client.".length()),
                        entry -> entry.getValue().path("defaultValue").asText("none")));
    }

    /** The first two columns of the table under a heading. */
    private static Map<String, String> table(String heading) {
        String section = page.split("\n## " + heading + "\n", -1)[1].split("\n## ", -1)[0];
        return Pattern.compile("(?m)^\\| `(\\S+)` \\| `?([^|`]*)`? \\|")
                .matcher(section)
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));
    }
}
