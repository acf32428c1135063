package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.workload.HalfLoad;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import org.springframework.util.PatternMatchUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
@Command(name = "run", sortOptions = false, usageHelpWidth = 110)
final class Options {
    @Parameters(paramLabel = "SCENARIO", description = "Names or groups, with * as a wildcard. Default: all.")
    private List<String> patterns = new ArrayList<>();

    @Option(names = "--subjects", split = ",", paramLabel = "NAME", description = "Of: ${COMPLETION-CANDIDATES}.")
    private List<Library> subjects = new ArrayList<>();

    @Option(names = "--apis", split = ",", paramLabel = "NAME", description = "Of: ${COMPLETION-CANDIDATES}.")
    private List<Api> apis = new ArrayList<>();

    @Option(names = "--rounds", description = "Default: 3 or 5 for a timing.")
    private @Nullable Integer rounds;

    @Option(names = "--seconds", description = "The length of a turn. Default: 0.5 for most scenarios.")
    private @Nullable Double seconds;

    @Option(names = "--warm-up", description = "The most seconds to wait for the JIT. Default: 2 for most scenarios.")
    private @Nullable Double warmUp;

    @Option(names = "--peak", description = "The calls/s of which p99 runs at half, in place of running hits-64.")
    double peak;

    @Option(names = "--java21", paramLabel = "HOME", description = "Java 21 or later, for the virtual threads.")
    @Nullable
    Path java21 = Runtime.version().feature() >= 21 ? Path.of(System.getProperty("java.home")) : null;

    @Option(names = "--jvm", paramLabel = "NAME=OPTIONS", description = "Options for a subject's JVM, between spaces.")
    Map<Library, String> jvm = new EnumMap<>(Library.class);

    @Option(names = "--out", paramLabel = "FOLDER", description = "Default: ${DEFAULT-VALUE}.")
    Path out = Path.of("cache-client-benchmarks", "target", "results");

    @Option(names = "--list", description = "Lists the chosen scenarios.")
    boolean list;

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    void check() {
        Assert.isTrue(rounds == null || rounds > 0, "--rounds must be 1 or more");
        Assert.isTrue(seconds == null || (seconds >= 0.01 && seconds <= 3_600), "--seconds must be from 0.01 to 3600");
        Assert.isTrue((warmUp == null || warmUp >= 0) && peak >= 0, "--warm-up and --peak cannot be negative");
        Assert.isTrue(java21 == null || Files.isDirectory(java21.resolve("bin")), "--java21 is not a Java home");
        for (String pattern : patterns) {
            Assert.isTrue(
                    Scenarios.all().stream().anyMatch(scenario -> matches(pattern, scenario)),
                    "No scenario matches '" + pattern + "': see --list");
        }
        Assert.isTrue(!scenarios().isEmpty(), "None of those subjects takes part in those scenarios");
    }

    List<Scenario> scenarios() {
        List<Scenario> all = Scenarios.all();
        boolean needsPeak = peak == 0 && all.stream().anyMatch(it -> it.workload() instanceof HalfLoad && isChosen(it));
        return all.stream()
                .filter(it -> isChosen(it) || (needsPeak && it.name().equals(Scenarios.PEAK)))
                .toList();
    }

    List<Entrant> entrants(Scenario scenario) {
        return scenario.entrants().stream()
                .filter(entrant -> subjects.isEmpty() || subjects.contains(entrant.library()))
                .filter(entrant -> apis.isEmpty() || apis.contains(entrant.api()))
                .toList();
    }

    int rounds(Scenario scenario) {
        return rounds != null ? rounds : scenario.pace().rounds();
    }

    Duration turn(Scenario scenario) {
        return Duration.ofMillis(
                seconds != null ? (long) (seconds * 1_000) : scenario.pace().turnMillis());
    }

    Duration warmUp(Scenario scenario, boolean first) {
        if (warmUp != null && scenario.workload().isTiming()) {
            return Duration.ofMillis((long) (warmUp * 1_000));
        }
        return Duration.ofMillis(
                first ? scenario.pace().firstWarmUpMillis() : scenario.pace().warmUpMillis());
    }

    private boolean isChosen(Scenario scenario) {
        return !entrants(scenario).isEmpty()
                && (patterns.isEmpty() || patterns.stream().anyMatch(pattern -> matches(pattern, scenario)));
    }

    private static boolean matches(String pattern, Scenario scenario) {
        return pattern.equals(scenario.group()) || PatternMatchUtils.simpleMatch(pattern, scenario.name());
    }
}
