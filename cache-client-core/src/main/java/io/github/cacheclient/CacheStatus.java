package io.github.cacheclient;

import java.util.List;

/**
 * The state of a client's connection to Redis at one moment.
 *
 * @param outage whether some master is out of reach
 * @param problems a sentence for each thing that is wrong, such as a master that is out of reach or refuses commands
 * @param pendingEvictions how many evictions Redis has not confirmed, and are queued for replay
 * @param pendingClears how many clears are queued in the same way
 */
public record CacheStatus(boolean outage, List<String> problems, int pendingEvictions, int pendingClears) {}
