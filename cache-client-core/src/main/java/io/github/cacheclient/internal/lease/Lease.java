package io.github.cacheclient.internal.lease;

import io.github.cacheclient.LockHelper;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.Redis;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** One token in one key, and the commands that put, keep and remove it. */
public record Lease(Redis redis, Key guard, String token, Duration ttl) implements LockHelper.Lock {

    @Override
    public String key() {
        return guard.text();
    }

    @Override
    public CompletableFuture<Boolean> setIfAbsent() {
        return redis.send(Request.of("SET", guard, token, "NX", "PX", ttl.toMillis()))
                .thenApply(Objects::nonNull);
    }

    @Override
    public CompletableFuture<Boolean> expireIfOwned() {
        return redis.send(Request.of(Script.EXPIRE_IF, guard, token, ttl.toMillis()))
                .thenApply(Replies::isYes);
    }

    @Override
    public CompletableFuture<Boolean> deleteIfOwned() {
        return redis.send(removal()).thenApply(Replies::isYes);
    }

    Request removal() {
        return Request.of(Script.DELETE_IF, guard, token);
    }
}
