package io.github.cacheclient.benchmarks.workload;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.util.Assert;

/** Threads that each call again as soon as they are answered. Only calls that end within the turn are counted. */
public record Throughput(Traffic traffic, int threads, boolean virtual) implements Workload {
    private static final int RAMP = 0;
    private static final int MEASURED = 1;
    private static final int OVER = 2;

    public Throughput(Traffic traffic, int threads) {
        this(traffic, threads, false);
    }

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        Traffic.Calls calls = traffic.prepare(turn);
        AtomicInteger phase = new AtomicInteger(RAMP);
        LongAdder measured = new LongAdder();
        LongAdder all = new LongAdder();
        ThreadFactory factory = virtual ? new VirtualThreadTaskExecutor().getVirtualThreadFactory() : Thread::new;
        Callers callers = new Callers(threads, factory, index -> {
            Runnable call = calls.caller().get();
            long inTurn = 0;
            long made = 0;
            for (int now = phase.get(); now != OVER; made++) {
                call.run();
                now = phase.get();
                inTurn += now & MEASURED;
            }
            measured.add(inTurn);
            all.add(made);
        });
        Thread.sleep(turn.length().toMillis() / (virtual ? 2 : 10));
        Usage before = Usage.now(turn.deployment());
        long start = System.nanoTime();
        phase.set(MEASURED);
        Thread.sleep(turn.length().toMillis());
        phase.set(OVER);
        long nanos = System.nanoTime() - start;
        Usage after = Usage.now(turn.deployment());
        callers.join();
        calls.check().accept(all.sum());
        Assert.state(measured.sum() > 0 || !turn.order().warmUp().isZero(), "No call ended within the turn");
        Map<Metric, Double> figures = after.perCall(before, measured.sum());
        figures.put(Metric.CALLS, measured.sum() * 1e9 / nanos);
        return figures;
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.CALLS);
    }
}
