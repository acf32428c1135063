package io.github.cacheclient.benchmarks.workload;

import org.openjdk.jmh.infra.Blackhole;

/** Callers that compute for some tens of microseconds after each call, as the rest of a request does. */
public record Working(Traffic traffic) implements Traffic {
    private static final long TOKENS = 20_000;

    @Override
    public Calls prepare(Turn turn) throws Exception {
        Calls calls = traffic.prepare(turn);
        return new Calls(
                () -> {
                    Runnable call = calls.caller().get();
                    return () -> {
                        call.run();
                        Blackhole.consumeCPU(TOKENS);
                    };
                },
                calls.check());
    }
}
