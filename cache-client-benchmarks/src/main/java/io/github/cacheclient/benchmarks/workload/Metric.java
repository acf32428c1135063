package io.github.cacheclient.benchmarks.workload;

/** A figure that a turn yields. */
public enum Metric {
    CALLS("Calls/s", true),
    REQUESTS("Requests/s", true),
    RATE("Calls due/s", true),
    CPU("CPU µs/call", false),
    REDIS_CPU("Redis CPU µs/call", false),
    PROXY_CPU("Proxy CPU µs/call", false),
    P50("Median µs", false),
    P99("p99 µs", false),
    LIGHT_P50("Median µs, light load", false),
    QUERIES("Queries/1,000 requests", false),
    COMMANDS("Redis commands/request", false),
    SLOWEST("Slowest ms", false),
    LARGE_CALLS("Large calls/s", true),
    LOADS("Loads", false),
    WAIT("Median wait ms", false),
    STALE("Stale reads %", false),
    ANSWERED("Calls answered", true),
    ERRORS("Errors", false),
    LOADS_AT_ONCE("Most loads at once", false),
    EXPIRING("Most expiring in a second", false),
    BUILD("Build ms", false),
    BYTES("Bytes in Redis", false),
    NEW_KEYS("New keys", false);

    private final String label;
    private final boolean higherIsBetter;

    Metric(String label, boolean higherIsBetter) {
        this.label = label;
        this.higherIsBetter = higherIsBetter;
    }

    public String label() {
        return label;
    }

    public boolean higherIsBetter() {
        return higherIsBetter;
    }

    /** Returns how many times better {@code ours} is than {@code theirs}. */
    public double advantage(double ours, double theirs) {
        return higherIsBetter ? ours / theirs : theirs / ours;
    }
}
