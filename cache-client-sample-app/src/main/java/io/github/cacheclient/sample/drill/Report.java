package io.github.cacheclient.sample.drill;

import java.util.List;

/**
 * What a run has measured so far.
 *
 * @param lengthMillis how long the run sends requests for
 * @param stepMillis the time that each step covers
 * @param steps the figures of the requests sent in each step
 * @param marks what the drill did, and when
 */
record Report(
        String drill,
        Side side,
        long lengthMillis,
        long stepMillis,
        Figures total,
        List<Figures> steps,
        List<Mark> marks) {

    /**
     * Counts of some requests, and of the database queries that they caused.
     *
     * @param staleReads answers older than an update that had finished before the request began
     * @param errors requests that threw
     * @param p99Millis the 99th percentile of the time from sending to answer
     */
    record Figures(long requests, long queries, long staleReads, long errors, double p99Millis) {}

    record Mark(long atMillis, String label) {}
}
