package io.github.cacheclient.sample.drill;

import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What is running, and each drill's latest figures. The page keeps none of this, so every tab shows the same. */
@Component
class Scoreboard {
    private final Map<String, Map<Side, Report>> finished = new HashMap<>();
    private final Map<String, String> failures = new HashMap<>();
    private @Nullable Run current;

    /** The recorder is null while the run's cache is being filled. */
    private record Run(String drill, Side side, @Nullable Recorder recorder) {}

    /**
     * One drill as the page shows it.
     *
     * @param obstacle why it cannot run here, if it cannot
     * @param failure why its last run failed, if it did
     * @param running the side that is running now, if one is
     * @param reports each side's run under way, or else its last finished one
     */
    record Entry(
            String name,
            long queryMillis,
            @Nullable String obstacle,
            @Nullable String failure,
            @Nullable Side running,
            List<Report> reports) {}

    /** Takes the one turn that there is to run, and says whether it was free. {@link #idle} gives it back. */
    synchronized boolean tryBegin(Drill drill, Side side) {
        if (current != null) {
            return false;
        }
        failures.remove(drill.name());
        preparing(drill, side);
        return true;
    }

    synchronized void preparing(Drill drill, Side side) {
        current = new Run(drill.name(), side, null);
    }

    synchronized void recording(Drill drill, Side side, Recorder recorder) {
        current = new Run(drill.name(), side, recorder);
    }

    synchronized void finished(Report report) {
        finished.computeIfAbsent(report.drill(), name -> new HashMap<>()).put(report.side(), report);
    }

    synchronized void failed(Drill drill, String reason) {
        failures.put(drill.name(), reason);
    }

    synchronized void idle() {
        current = null;
    }

    /** The figures so far of the run under way. */
    synchronized Optional<Report> progress() {
        return Optional.ofNullable(current).map(Run::recorder).map(Recorder::report);
    }

    synchronized List<Entry> entries(Collection<Drill> drills) {
        return drills.stream().map(this::entry).toList();
    }

    private Entry entry(Drill drill) {
        Map<Side, Report> reports = new EnumMap<>(Side.class);
        reports.putAll(finished.getOrDefault(drill.name(), Map.of()));
        Side running = current != null && current.drill().equals(drill.name()) ? current.side() : null;
        if (running != null) {
            progress().ifPresent(report -> reports.put(report.side(), report));
        }
        return new Entry(
                drill.name(),
                drill.queryTime().toMillis(),
                drill.obstacle().orElse(null),
                failures.get(drill.name()),
                running,
                List.copyOf(reports.values()));
    }
}
