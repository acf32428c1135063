package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.subject.Door;
import io.github.cacheclient.benchmarks.subject.Library;
import java.util.Locale;

/** A subject as it enters a scenario. */
record Entrant(Library library, Door door, Role role) {
    enum Role {
        OURS,
        /** Ratios are taken to the best of these. */
        PEER,
        /** Shown, but doing another job than the one compared. */
        ASIDE
    }

    static Entrant ours(Door door) {
        return new Entrant(Library.CACHE_CLIENT, door, Role.OURS);
    }

    static Entrant peer(Library library) {
        return new Entrant(library, Door.MUTEX, Role.PEER);
    }

    Entrant through(Door other) {
        return new Entrant(library, other, role);
    }

    Entrant as(Role other) {
        return new Entrant(library, door, other);
    }

    String label() {
        return library
                + (door == Door.MUTEX
                        ? ""
                        : " " + door.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
}
