package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Library;

/** A subject as it enters a scenario. */
record Entrant(Library library, Api api, Role role) {
    enum Role {
        OURS,
        /** Ratios are taken to the best of these. */
        PEER,
        /** Shown, but doing another job than the one compared. */
        ASIDE
    }

    static Entrant ours(Api api) {
        return new Entrant(Library.CACHE_CLIENT, api, Role.OURS);
    }

    static Entrant peer(Library library) {
        return new Entrant(library, Api.MUTEX, Role.PEER);
    }

    Entrant through(Api other) {
        return new Entrant(library, other, role);
    }

    Entrant as(Role other) {
        return new Entrant(library, api, other);
    }

    String label() {
        return library + (api == Api.MUTEX ? "" : " " + api);
    }
}
