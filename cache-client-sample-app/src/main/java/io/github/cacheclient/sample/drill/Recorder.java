package io.github.cacheclient.sample.drill;

import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Keeps every request of one run, and sums them up. Its clock starts when it is made. Thread-safe. */
final class Recorder {
    private static final long STEP_MILLIS = 200;

    private final String drill;
    private final Side side;
    private final Duration length;
    private final long startNanos = System.nanoTime();
    private final List<Request> requests = new ArrayList<>();
    private final List<Report.Mark> marks = new ArrayList<>();

    Recorder(String drill, Side side, Duration length) {
        this.drill = drill;
        this.side = side;
        this.length = length;
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    synchronized Request sent() {
        Request request = new Request(elapsed());
        requests.add(request);
        return request;
    }

    synchronized void mark(String label) {
        marks.add(new Report.Mark(elapsed().toMillis(), label));
    }

    /** The steps leave out the one under way, whose low counts would read as a fall in traffic. */
    synchronized Report report() {
        long finishedSteps = Math.min(elapsed().toMillis(), length.toMillis()) / STEP_MILLIS;
        Map<Long, List<Request>> byStep =
                requests.stream().collect(groupingBy(request -> request.sentAt.toMillis() / STEP_MILLIS));
        List<Report.Figures> steps = LongStream.range(0, finishedSteps)
                .mapToObj(step -> figures(byStep.getOrDefault(step, List.of())))
                .toList();
        return new Report(drill, side, length.toMillis(), STEP_MILLIS, figures(requests), steps, List.copyOf(marks));
    }

    private Report.Figures figures(List<Request> some) {
        long[] nanos = some.stream()
                .mapToLong(request -> request.latency().toNanos())
                .sorted()
                .toArray();
        long p99 = nanos.length == 0 ? 0 : nanos[(int) Math.ceil(nanos.length * 0.99) - 1];
        return new Report.Figures(
                some.size(),
                some.stream().mapToLong(request -> request.queries.get()).sum(),
                some.stream()
                        .filter(request -> request.outcome == Outcome.STALE)
                        .count(),
                some.stream()
                        .filter(request -> request.outcome == Outcome.ERROR)
                        .count(),
                p99 / 1e6);
    }

    enum Outcome {
        FRESH,
        STALE,
        ERROR
    }

    /** One read through the cache. */
    final class Request {
        private final Duration sentAt;
        private final AtomicInteger queries = new AtomicInteger();
        private volatile @Nullable Duration answeredAt;
        private volatile @Nullable Outcome outcome;

        private Request(Duration sentAt) {
            this.sentAt = sentAt;
        }

        void queried() {
            queries.incrementAndGet();
        }

        void answered(Outcome how) {
            outcome = how;
            answeredAt = elapsed();
        }

        /** While there is no answer, the wait so far. */
        private Duration latency() {
            return Objects.requireNonNullElseGet(answeredAt, Recorder.this::elapsed)
                    .minus(sentAt);
        }
    }
}
