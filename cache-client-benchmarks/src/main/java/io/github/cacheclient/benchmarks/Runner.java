package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.subject.Deployment;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.workload.HalfLoad;
import io.github.cacheclient.benchmarks.workload.Metric;
import io.github.cacheclient.benchmarks.workload.Reply;
import io.github.cacheclient.benchmarks.workload.Throughput;
import io.github.cacheclient.benchmarks.workload.Turn;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.springframework.util.Assert;

/** Gives the machine to one subject at a time: a warm-up for each, then rounds in which the order rotates. */
final class Runner implements AutoCloseable {
    private static final Duration WARM_UP_TURN = Duration.ofMillis(500);

    private record JvmKey(Library library, boolean virtualThreads) {}

    private final Options options;
    private final Servers servers;
    private final Map<JvmKey, SubjectJvm> jvms = new HashMap<>();
    private final Set<List<?>> warmed = new HashSet<>();
    private double peak;

    Runner(Options options, Servers servers) {
        this.options = options;
        this.servers = servers;
        this.peak = options.peak;
    }

    Result run(Scenario scenario) {
        Assert.isTrue(peak > 0 || !(scenario.workload() instanceof HalfLoad), "p99 needs a peer's peak: give --peak");
        Deployment deployment = servers.deployment(scenario.topology());
        List<Entrant> entrants = new ArrayList<>(options.entrants(scenario));
        Result result = new Result(scenario, entrants);
        if (!options.warmUp(scenario, true).isZero()) {
            Duration length = Collections.min(List.of(WARM_UP_TURN, options.turn(scenario)));
            round(
                    "warm-up",
                    result,
                    entrants,
                    deployment,
                    length,
                    entrant -> options.warmUp(scenario, isNew(entrant, scenario)));
        }

        for (int round = 1; round <= options.rounds(scenario); round++) {
            round("round " + round, result, entrants, deployment, options.turn(scenario), entrant -> Duration.ZERO);
            Collections.rotate(entrants, -1);
        }
        for (SubjectJvm jvm : jvms.values()) {
            jvm.endScenario();
        }
        if (scenario.name().equals(Scenarios.PEAK) && peak == 0) {
            result.bestPeer(Metric.CALLS)
                    .ifPresent(best -> peak = result.spread(best, Metric.CALLS).median());
        }
        return result;
    }

    /** Tells whether this is the first time that the entrant's JVM meets this kind of work. */
    private boolean isNew(Entrant entrant, Scenario scenario) {
        Object work = scenario.workload() instanceof Throughput throughput ? throughput.traffic() : scenario.workload();
        return warmed.add(
                List.of(entrant.library(), scenario.needsVirtualThreads(), scenario.topology(), work.getClass()));
    }

    private void round(
            String name,
            Result result,
            List<Entrant> entrants,
            Deployment deployment,
            Duration length,
            Function<Entrant, Duration> warmUp) {
        Scenario scenario = result.scenario();
        System.out.print("  " + name + ":");
        for (Entrant entrant : entrants) {
            if (result.failure(entrant) != null) {
                continue;
            }
            System.out.print("  " + entrant.label());
            long start = System.nanoTime();
            Reply reply = take(
                    new JvmKey(entrant.library(), scenario.needsVirtualThreads()),
                    new Turn.Order(
                            scenario.workload(), entrant.api(), deployment, length, warmUp.apply(entrant), peak));
            result.add(entrant, reply);
            if (reply instanceof Reply.Done done) {
                Metric shown = scenario.workload().judgedBy().get(0);
                System.out.print(" " + Spread.format(done.figures().getOrDefault(shown, Double.NaN)));
            } else if (reply instanceof Reply.Warm warm) {
                System.out.printf(" %.1f s%s", (System.nanoTime() - start) / 1e9, warm.settled() ? "" : "*");
            } else {
                System.out.print(" FAILED");
            }
        }
        System.out.println();
    }

    private Reply take(JvmKey key, Turn.Order order) {
        SubjectJvm jvm = jvms.get(key);
        if (jvm == null || !jvm.isAlive()) {
            try {
                jvm = new SubjectJvm(key.library(), key.virtualThreads(), options, servers);
            } catch (IOException e) {
                return new Reply.Failed("its JVM did not start: " + e);
            }
            jvms.put(key, jvm);
        }
        return jvm.take(order);
    }

    @Override
    public void close() throws IOException {
        for (SubjectJvm jvm : jvms.values()) {
            jvm.close();
        }
    }
}
