package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.workload.Metric;
import io.github.cacheclient.benchmarks.workload.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the entrants of a scenario did, round by round. One that failed a check has no figures. */
final class Result {
    private final Scenario scenario;
    private final List<Entrant> entrants;
    private final Map<Entrant, List<Map<Metric, Double>>> rounds = new HashMap<>();
    private final Map<Entrant, String> failures = new HashMap<>();
    private final Set<Entrant> unsettled = new HashSet<>();

    Result(Scenario scenario, List<Entrant> entrants) {
        this.scenario = scenario;
        this.entrants = List.copyOf(entrants);
    }

    void add(Entrant entrant, Reply reply) {
        if (reply instanceof Reply.Done done) {
            rounds.computeIfAbsent(entrant, key -> new ArrayList<>()).add(done.figures());
        } else if (reply instanceof Reply.Failed failed) {
            failures.put(entrant, failed.reason());
            rounds.remove(entrant);
        } else if (reply instanceof Reply.Warm warm && !warm.settled()) {
            unsettled.add(entrant);
        }
    }

    Scenario scenario() {
        return scenario;
    }

    List<Entrant> entrants() {
        return entrants;
    }

    List<Entrant> finishers() {
        return entrants.stream().filter(rounds::containsKey).toList();
    }

    boolean passed() {
        return failures.isEmpty();
    }

    @Nullable
    String failure(Entrant entrant) {
        return failures.get(entrant);
    }

    boolean isUnsettled(Entrant entrant) {
        return unsettled.contains(entrant);
    }

    /** Returns those that the scenario is judged by, then the others. */
    List<Metric> metrics() {
        return Stream.concat(
                        scenario.workload().judgedBy().stream(),
                        rounds.values().stream()
                                .flatMap(all -> all.get(0).keySet().stream())
                                .sorted())
                .distinct()
                .toList();
    }

    Spread spread(Entrant entrant, Metric metric) {
        return Spread.of(Arrays.stream(figures(entrant, metric)));
    }

    Optional<Entrant> bestPeer(Metric metric) {
        Comparator<Entrant> byMedian =
                Comparator.comparingDouble(peer -> spread(peer, metric).median());
        return finishers().stream()
                .filter(entrant -> entrant.role() == Entrant.Role.PEER)
                .max(metric.higherIsBetter() ? byMedian : byMedian.reversed());
    }

    /** Returns how many times better than {@code peer} the entrant was, pairing the turns of each round. */
    Spread advantage(Entrant entrant, Entrant peer, Metric metric) {
        double[] ours = figures(entrant, metric);
        double[] theirs = figures(peer, metric);
        return Spread.of(IntStream.range(0, ours.length).mapToDouble(i -> metric.advantage(ours[i], theirs[i])));
    }

    private double[] figures(Entrant entrant, Metric metric) {
        return Objects.requireNonNull(rounds.get(entrant)).stream()
                .mapToDouble(round -> Objects.requireNonNull(round.get(metric)))
                .toArray();
    }
}
