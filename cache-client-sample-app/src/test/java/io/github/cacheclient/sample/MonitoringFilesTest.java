package io.github.cacheclient.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Checks the metrics, labels and label values that the dashboard and the alerts use against a scrape of the app. */
class MonitoringFilesTest {
    private static final Path FILES = Path.of("../docs/monitoring");
    private static final List<String> SCRAPE =
            RunningSample.shared().get("/actuator/prometheus").body().lines().toList();

    /** Prometheus adds these to every series that it scrapes. */
    private static final Set<String> TARGET_LABELS = Set.of("job", "instance");

    private static final String GROUPING = "\\b(?:by|on) \\(([^)]*)\\)";

    /** Once groupings and ranges are gone, any name that is not a function's is a metric's. */
    private static final String SELECTOR = "\\b([a-z_]\\w*+)(?!\\s*\\()(?:\\{([^}]*)})?";

    @Test
    void theDashboardsPanelsAskForWhatIsScraped() throws IOException {
        List<JsonNode> targets = dashboard().findParents("expr");

        assertThat(targets).hasSizeGreaterThan(20);
        for (JsonNode target : targets) {
            assertScraped(
                    target.required("expr").asString(),
                    firstGroups(
                            "\\{\\{(\\w+)}}", target.required("legendFormat").asString()));
        }
    }

    @Test
    void theDashboardsVariablesAskForWhatIsScraped() throws IOException {
        List<MatchResult> variables = matches(
                "label_values\\((.*), (\\w+)\\)",
                String.join("\n", dashboard().required("templating").findValuesAsString("query")));

        assertThat(variables).hasSize(3);
        variables.forEach(variable -> assertScraped(variable.group(1), List.of(variable.group(2))));
    }

    @Test
    void theAlertsAskForWhatIsScrapedAndAreInTheManual() throws IOException {
        Object file = new Yaml().load(Files.readString(FILES.resolve("prometheus-alerts.yml")));
        List<JsonNode> rules = JsonMapper.shared().valueToTree(file).findParents("alert");
        String manual = Files.readString(FILES.resolveSibling("operations.md"));

        assertThat(rules).isNotEmpty();
        for (JsonNode rule : rules) {
            // An alert has the labels of what stands before "unless".
            List<String> sides = List.of(rule.required("expr").asString().split(" unless "));
            sides.forEach(side -> assertScraped(side, List.of()));
            assertScraped(
                    sides.get(0),
                    firstGroups(
                            "\\$labels\\.(\\w+)", rule.required("annotations").toString()));
            assertThat(manual).contains("`" + rule.required("alert").asString() + "`");
        }
    }

    private static void assertScraped(String query, List<String> shownLabels) {
        List<String> labels = new ArrayList<>(shownLabels);
        firstGroups(GROUPING, query).forEach(list -> labels.addAll(List.of(list.split(", "))));
        labels.removeAll(TARGET_LABELS);
        List<MatchResult> selectors = matches(SELECTOR, query.replaceAll(GROUPING + "|\\[[^]]*]", ""));

        assertThat(selectors).as(query).isNotEmpty();
        for (MatchResult selector : selectors) {
            List<String> series = SCRAPE.stream()
                    .filter(line -> line.matches(selector.group(1) + "[{ ].*"))
                    .toList();
            assertThat(series).as("The series of %s", selector.group()).isNotEmpty();
            labels.forEach(label -> assertSomeSeriesHas(series, label + "=\"", query));
            for (MatchResult matcher : matches("(\\w+)(=~|!~|!=|=)(\"[^\"]*\")", selector.group())) {
                if (!TARGET_LABELS.contains(matcher.group(1))) {
                    String value = matcher.group(2).endsWith("~") ? "\"" : matcher.group(3);
                    assertSomeSeriesHas(series, matcher.group(1) + "=" + value, query);
                }
            }
        }
    }

    private static void assertSomeSeriesHas(List<String> series, String label, String query) {
        assertThat(series)
                .as("%s, for %s", label, query)
                .anyMatch(line -> line.contains("{" + label) || line.contains("," + label));
    }

    private static JsonNode dashboard() throws IOException {
        return JsonMapper.shared().readTree(Files.readString(FILES.resolve("grafana-dashboard.json")));
    }

    private static List<String> firstGroups(String pattern, String text) {
        return matches(pattern, text).stream().map(match -> match.group(1)).toList();
    }

    private static List<MatchResult> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }
}
