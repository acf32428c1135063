package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.github.cacheclient.CacheClient;
import java.util.function.Consumer;

/** The ways in which a program says that shop 1 has been renamed to "new". */
enum Invalidation {
    EVICT(client -> client.evict(OnRedis.SHOP, 1L)),
    BARE_DEL(client -> OnRedis.redis.call("DEL", OnRedis.KEY)),
    SET(client -> client.set(OnRedis.KEY, new Shop(1, "new"), 1, MINUTES)),
    CLEAR(client -> OnRedis.shops(client).clear());

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
    private final Consumer<CacheClient> action;

    Invalidation(Consumer<CacheClient> action) {
        this.action = action;
    }

    void after(Table db, CacheClient client) {
        db.rename(1, "new");
        action.accept(client);
    }
}
