package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.workload.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Writes {@code results.md}, and a chart for each scenario beside it. */
final class Report {
    private final Options options;
    private final String redisVersion;

    Report(Options options, String redisVersion) {
        this.options = options;
        this.redisVersion = redisVersion;
    }

    void write(List<Result> results) throws IOException {
        StringBuilder page = new StringBuilder("""
                # Results

                %d cores, %s %s, Java %s, Redis %s.
                A figure is the median of the rounds, with their range. An advantage above 1 is in our favour.
                A * marks a subject whose JIT was still busy at the end of its warm-up.

                %s""".formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        System.getProperty("java.version"),
                        redisVersion,
                        summary(results)));
        for (Result result : results) {
            Scenario scenario = result.scenario();
            page.append("\n## %s\n\n`%s`, %d rounds of %d ms.\n\n%s"
                    .formatted(
                            scenario.title(),
                            scenario.name(),
                            options.rounds(scenario),
                            options.turn(scenario).toMillis(),
                            table(result)));
            if (result.finishers().size() > 1) {
                Files.writeString(options.out.resolve(scenario.name() + ".svg"), Chart.of(result));
                page.append("\n![%s](%s.svg)\n".formatted(scenario.title(), scenario.name()));
            }
        }
        Files.writeString(options.out.resolve("results.md"), page);
    }

    /** Sets each of our entrants beside the best peer, for each figure that its scenario is judged by. */
    static String summary(List<Result> results) {
        StringBuilder table = header(List.of("Scenario", "Subject", "Figure", "Ours", "Best peer", "Advantage"));
        for (Result result : results) {
            for (Entrant ours : result.entrants()) {
                if (result.failure(ours) != null) {
                    table.append(row(List.of(result.scenario().name(), ours.label(), "FAILED", "", "", "")));
                } else if (ours.role() == Entrant.Role.OURS) {
                    result.scenario()
                            .workload()
                            .judgedBy()
                            .forEach(metric -> table.append(compare(result, ours, metric)));
                }
            }
        }
        return table.toString();
    }

    private static String compare(Result result, Entrant ours, Metric metric) {
        Optional<Entrant> best = result.bestPeer(metric);
        return row(List.of(
                result.scenario().name(),
                ours.label(),
                metric.label(),
                Spread.format(result.spread(ours, metric).median()),
                best.map(peer -> Spread.format(result.spread(peer, metric).median()) + ", " + peer.label())
                        .orElse(""),
                best.map(peer -> result.advantage(ours, peer, metric).toString())
                        .orElse("")));
    }

    static String table(Result result) {
        List<String> titles = new ArrayList<>(List.of("Subject"));
        result.metrics().forEach(metric -> titles.add(metric.label()));
        StringBuilder table = header(titles);
        for (Entrant entrant : result.entrants()) {
            List<String> cells = new ArrayList<>();
            cells.add(entrant.label()
                    + (entrant.role() == Entrant.Role.ASIDE ? " (not compared)" : "")
                    + (result.isUnsettled(entrant) ? " *" : ""));
            String failure = result.failure(entrant);
            if (failure != null) {
                cells.add("FAILED: " + failure.replaceAll("[\\s|]+", " "));
            } else {
                result.metrics()
                        .forEach(metric ->
                                cells.add(result.spread(entrant, metric).toString()));
            }
            table.append(row(cells));
        }
        return table.toString();
    }

    private static StringBuilder header(List<String> titles) {
        return new StringBuilder(row(titles)).append(row(Collections.nCopies(titles.size(), "---")));
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
