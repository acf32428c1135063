package io.github.cacheclient.sample.drill;

import io.github.cacheclient.sample.embedded.EmbeddedRedis;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.springframework.stereotype.Component;

/** Avalanche: Redis is killed, and comes back empty. Only ever the one that the sample started. */
@Component
final class RedisDownDrill extends Drill {
    private final Optional<EmbeddedRedis> ownRedis;

    RedisDownDrill(Optional<EmbeddedRedis> ownRedis) {
        super("redis-down", 20, Duration.ofMillis(50));
        this.ownRedis = ownRedis;
    }

    @Override
    Optional<String> obstacle() {
        return ownRedis.isPresent()
                ? Optional.empty()
                : Optional.of("This drill stops only a Redis that the sample started, and the sample is using yours."
                        + " Start it without a Redis address to run this one.");
    }

    @Override
    void run(Traffic traffic, Side side) {
        EmbeddedRedis redis = ownRedis.orElseThrow();
        traffic.sendUntil(20, this::ordinary);
        try {
            redis.kill();
            traffic.mark("Redis killed");
            traffic.sendUntil(40, this::ordinary);
            // Even on a machine that has fallen behind, these requests meet a dead Redis.
            CompletableFuture<Void> outageFelt = traffic.answered();
            traffic.sendUntil(50, this::ordinary);
            Future<?> restart = outageFelt.thenRunAsync(() -> {
                redis.start();
                traffic.mark("Redis back, empty");
            });
            traffic.sendUntil(100, this::ordinary);
            Waits.await(restart);
        } finally {
            redis.start();
        }
    }
}
