package io.github.cacheclient.internal.fleet;

import io.github.cacheclient.internal.redis.Key;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The generations that this instance knows. Instances merge what they know, so all come to agree in any order. */
public final class Generations {
    /** Past this many, the next loss starts one generation for all keys, which replaces them. */
    private static final int MAX_KNOWN = 1_024;

    private final SecureRandom random = new SecureRandom();
    private final Runnable onChange;

    /** The latest comes first, and none is superseded by another. */
    private volatile List<Generation> known = List.of();

    /** {@code onChange} drops what this JVM holds of earlier generations. */
    public Generations(Runnable onChange) {
        this.onChange = onChange;
    }

    public Generation of(Key key) {
        return of(key.text(), key);
    }

    /** Returns the generation of what starts with {@code text} and lives in the slot of {@code key}. */
    public Generation of(String text, Key key) {
        List<Generation> all = known;
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).covers(text, key)) {
                return all.get(i);
            }
        }
        return Generation.NONE;
    }

    List<Generation> all() {
        return known;
    }

    /** Adopts those that are news, and returns them. */
    synchronized List<Generation> learn(Collection<Generation> heard) {
        List<Generation> merged = new ArrayList<>(known);
        Set<Generation> familiar = new HashSet<>(merged);
        List<Generation> news = new ArrayList<>();
        for (Generation generation : heard) {
            if (!familiar.contains(generation) && merged.stream().noneMatch(other -> other.supersedes(generation))) {
                merged.removeIf(generation::supersedes);
                merged.add(generation);
                news.add(generation);
            }
        }
        if (!news.isEmpty()) {
            merged.sort(Generation.BY_AGE.reversed());
            known = List.copyOf(merged);
            onChange.run();
        }
        return news;
    }

    /** Starts a generation for each prefix in those slots. */
    synchronized void start(Collection<String> prefixes, BitSet slots, long now) {
        long since = Math.max(now, known.isEmpty() ? 0 : known.get(0).since() + 1);
        Collection<String> covered = known.size() + prefixes.size() > MAX_KNOWN ? List.of("") : prefixes;
        learn(covered.stream()
                .map(prefix -> new Generation(prefix, slots, since, random.nextLong() | 1))
                .toList());
    }
}
