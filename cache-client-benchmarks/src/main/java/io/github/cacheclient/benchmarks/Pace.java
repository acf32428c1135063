package io.github.cacheclient.benchmarks;

/**
 * How long a scenario takes, unless the command line says otherwise.
 *
 * @param turnMillis the length of a turn
 * @param warmUpMillis the longest warm-up of an entrant whose JVM has run this kind of work before
 * @param firstWarmUpMillis the longest warm-up of any other
 */
record Pace(int rounds, int turnMillis, int warmUpMillis, int firstWarmUpMillis) {
    static final Pace SERVICE = new Pace(5, 1_000, 8_000, 32_000);
    static final Pace THOROUGH = new Pace(5, 700, 4_000, 10_000);
    static final Pace USUAL = new Pace(3, 500, 2_000, 5_000);
    static final Pace BRIEF = new Pace(3, 70, 70, 1_000);

    /** For a count, which does not depend on the JIT. */
    static final Pace ONCE = new Pace(1, 600, 0, 0);
}
