package io.github.cacheclient.internal.tag;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The state of the world that a load began in: its key's generation, and the versions of its tags. The load's token
 * carries it and the entry inherits it, so whatever changes it voids both.
 *
 * @param unversioned the tags that have no version yet; a load cannot begin until there are none
 */
public record Stamp(long generation, Map<Tag, Long> versions, List<Tag> unversioned) {
    public static final Stamp NONE = new Stamp(0, Map.of(), List.of());

    /** Stands in a token between its own text and the stamp's digest. */
    private static final char SEPARATOR = '~';

    public static Stamp of(long generation) {
        return generation == 0 ? NONE : new Stamp(generation, Map.of(), List.of());
    }

    /** Returns a token that carries this stamp. */
    public String on(String token) {
        long digest = digest();
        return digest == 0 ? token : token + SEPARATOR + HexFormat.of().toHexDigits(digest);
    }

    public boolean isOn(String token) {
        int separator = token.indexOf(SEPARATOR);
        return on(separator < 0 ? token : token.substring(0, separator)).equals(token);
    }

    /** The parts are random, so their sum tells stamps apart as well as a hash would. */
    private long digest() {
        long digest = generation;
        for (long version : versions.values()) {
            digest += version;
        }
        return digest;
    }
}
