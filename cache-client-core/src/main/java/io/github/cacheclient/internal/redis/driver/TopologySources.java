package io.github.cacheclient.internal.redis.driver;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The servers that can say who the masters are. It keeps to one while that answers, since two may disagree for a moment
 * after a failover. Used by one thread at a time.
 */
final class TopologySources {
    private static final long SECOND_OPINION_NANOS = Duration.ofSeconds(2).toNanos();

    private final List<Address> seeds;
    private final boolean mastersKnowToo;
    private final Function<Address, Connection> connect;
    private final BiFunction<Address, Connection, List<@Nullable Address>> question;
    private List<Address> candidates;
    private Address current;
    private @Nullable Connection connection;
    private long currentSince = System.nanoTime();

    TopologySources(
            List<Address> seeds,
            boolean mastersKnowToo,
            Function<Address, Connection> connect,
            BiFunction<Address, Connection, List<@Nullable Address>> question) {
        if (seeds.isEmpty()) {
            throw new IllegalArgumentException("The Redis configuration lists no nodes: give it at least one");
        }
        this.seeds = seeds;
        this.mastersKnowToo = mastersKnowToo;
        this.connect = connect;
        this.question = question;
        this.candidates = seeds;
        this.current = seeds.get(0);
    }

    List<@Nullable Address> ask(boolean doubt) {
        if (doubt && System.nanoTime() - currentSince > SECOND_OPINION_NANOS) {
            moveOn();
        }
        for (int left = candidates.size(); ; left--) {
            try {
                if (connection == null || !connection.isOpen()) {
                    hangUp();
                    connection = connect.apply(current);
                }
                return remember(question.apply(current, connection));
            } catch (RuntimeException e) {
                moveOn();
                if (left == 1) {
                    throw e;
                }
            }
        }
    }

    private List<@Nullable Address> remember(List<@Nullable Address> masters) {
        if (mastersKnowToo) {
            Set<Address> all = new LinkedHashSet<>(seeds);
            masters.stream().filter(Objects::nonNull).forEach(all::add);
            candidates = List.copyOf(all);
        }
        return masters;
    }

    private void moveOn() {
        hangUp();
        current = candidates.get((candidates.indexOf(current) + 1) % candidates.size());
        currentSince = System.nanoTime();
    }

    private void hangUp() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
