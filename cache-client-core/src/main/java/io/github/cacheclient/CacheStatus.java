package io.github.cacheclient.internal.client;

import java.util.List;

/**
 * How the client and Redis are getting on.
 *
 * @param outage whether some master is out of reach
 * @param problems a sentence for each master that is out of reach or refuses commands
 */
public record ClientStatus(boolean outage, List<String> problems, int pendingEvictions, int pendingClears) {}
