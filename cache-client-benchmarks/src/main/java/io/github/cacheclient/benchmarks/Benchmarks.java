package io.github.cacheclient.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** Runs the chosen scenarios and writes the report. Exits with 1 if a subject failed a check, and 2 on bad options. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Options options = new Options();
        CommandLine line = new CommandLine(options);
        try {
            line.parseArgs(arguments);
            options.check();
            if (options.help) {
                line.usage(System.out);
            } else if (options.list) {
                options.scenarios()
                        .forEach(it -> System.out.printf("%-11s %-19s %s%n", it.group(), it.name(), it.title()));
            } else {
                System.exit(run(options) ? 0 : 1);
            }
        } catch (CommandLine.ParameterException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    private static boolean run(Options options) throws IOException, InterruptedException {
        Files.createDirectories(options.out.resolve("logs"));
        List<Scenario> scenarios = options.scenarios();
        List<Result> results = new ArrayList<>();
        long start = System.nanoTime();
        try (Servers servers = new Servers();
                Runner runner = new Runner(options, servers)) {
            Report report = new Report(options, servers.version());
            for (Scenario scenario : scenarios) {
                long seconds = (System.nanoTime() - start) / 1_000_000_000;
                System.out.printf(
                        "%n[%d/%d at %d:%02d] %s: %s%n",
                        scenarios.indexOf(scenario) + 1,
                        scenarios.size(),
                        seconds / 60,
                        seconds % 60,
                        scenario.name(),
                        scenario.title());
                if (scenario.needsVirtualThreads() && options.java21 == null) {
                    System.out.println("  skipped: give --java21");
                    continue;
                }
                Result result = runner.run(scenario);
                results.add(result);
                System.out.print(Report.table(result));
                report.write(results);
            }
        }
        System.out.printf(
                "%n%s%nWritten to %s after %d s%n",
                Report.summary(results), options.out, (System.nanoTime() - start) / 1_000_000_000);
        return results.stream().allMatch(Result::passed);
    }
}
