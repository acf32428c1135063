package io.github.cacheclient;

import java.util.List;

/**
 * How a client and Redis are getting on.
 *
 * @param outage whether some master is out of reach
 * @param problems a sentence for each thing that is wrong, such as a master that is out of reach or refuses commands
 * @param pendingEvictions evictions that Redis has not confirmed, and that wait to be replayed
 * @param pendingClears the same for clears
 */
public record CacheStatus(boolean outage, List<String> problems, int pendingEvictions, int pendingClears) {}
