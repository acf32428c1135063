package io.github.cacheclient.sample.drill;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConnection;

/** A writer's only way to Redis. Once it is cut, Redis hears from that writer as much as from a dead process: nothing. */
final class Lifeline implements RedisConnectionFactory {
    private final RedisConnectionFactory redis;
    private volatile boolean cut;

    Lifeline(RedisConnectionFactory redis) {
        this.redis = redis;
    }

    void cut() {
        cut = true;
    }

    private RedisConnectionFactory unlessCut() {
        if (cut) {
            throw new WriterIsDead();
        }
        return redis;
    }

    @Override
    public RedisConnection getConnection() {
        return unlessCut().getConnection();
    }

    @Override
    public RedisClusterConnection getClusterConnection() {
        return unlessCut().getClusterConnection();
    }

    @Override
    public RedisSentinelConnection getSentinelConnection() {
        return unlessCut().getSentinelConnection();
    }

    @Override
    public boolean getConvertPipelineAndTxResults() {
        return redis.getConvertPipelineAndTxResults();
    }

    @Override
    public @Nullable DataAccessException translateExceptionIfPossible(RuntimeException failure) {
        return redis.translateExceptionIfPossible(failure);
    }

    /** What the writer gets in place of a connection. */
    static final class WriterIsDead extends RedisConnectionFailureException {
        private static final long serialVersionUID = 1;

        WriterIsDead() {
            super("The drill has cut this writer off from Redis");
        }
    }
}
