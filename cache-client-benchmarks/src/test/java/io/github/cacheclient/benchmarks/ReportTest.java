package io.github.cacheclient.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Deployment;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.workload.HalfLoad;
import io.github.cacheclient.benchmarks.workload.Metric;
import io.github.cacheclient.benchmarks.workload.Misses;
import io.github.cacheclient.benchmarks.workload.Reply;
import io.github.cacheclient.benchmarks.workload.Throughput;
import io.github.cacheclient.benchmarks.workload.Workload;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final Entrant US = Entrant.ours(Api.MUTEX);
    private static final Entrant JETCACHE = Entrant.peer(Library.JETCACHE);
    private static final Entrant REDISSON = Entrant.peer(Library.REDISSON);
    private static final Entrant ASIDE = Entrant.peer(Library.SPRING).as(Entrant.Role.ASIDE);

    @Test
    void theAdvantageIsOverTheBestComparablePeerRoundByRound() {
        Result result = result(new Throughput(new Misses(), 1), US, REDISSON, JETCACHE, ASIDE);
        addRounds(result, US, 200, 600, 300);
        addRounds(result, REDISSON, 10, 10, 900);
        addRounds(result, JETCACHE, 100, 200, 200);
        addRounds(result, ASIDE, 999, 999, 999);
        assertThat(Report.summary(List.of(result))).contains("| Calls/s | 300 | 200, jetcache | 2 (1.5–3) |");
    }

    @Test
    void aLongerLatencyIsADisadvantage() {
        Result result = result(new HalfLoad(), US, REDISSON, JETCACHE);
        addRounds(result, US, 200);
        addRounds(result, REDISSON, 900);
        addRounds(result, JETCACHE, 100);
        assertThat(Report.summary(List.of(result))).contains("| p99 µs | 200 | 100, jetcache | 0.5 |");
    }

    @Test
    void aFailedCheckVoidsTheEarlierRounds() {
        Result result = result(new Throughput(new Misses(), 1), US);
        addRounds(result, US, 777);
        result.add(US, new Reply.Failed("it loaded"));
        assertThat(result.passed()).isFalse();
        assertThat(Report.table(result)).contains("FAILED: it loaded").doesNotContain("777");
    }

    private static Result result(Workload workload, Entrant... entrants) {
        Scenario scenario = new Scenario(
                "group", "name", "Title", Deployment.Topology.STANDALONE, Pace.USUAL, workload, List.of(entrants));
        return new Result(scenario, scenario.entrants());
    }

    private static void addRounds(Result result, Entrant entrant, double... figures) {
        for (double figure : figures) {
            result.add(entrant, new Reply.Done(Map.of(Metric.CALLS, figure, Metric.P99, figure, Metric.CPU, figure)));
        }
    }
}
