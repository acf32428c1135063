package io.github.cacheclient.internal.redis.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.Protocol;

class TemplateConnectionTest {

    @Test
    void doesNotHandTheApplicationAConnectionWithOurReplyUnread() {
        try (RedisServer redis = RedisServer.start();
                JedisPool pool = new JedisPool(redis.host(), redis.port())) {
            redis.call("MSET", "ours", "our value", "theirs", "their value");
            Key key = new Key(Request.bytes("ours"));
            JedisConnectionFactory factory = new JedisConnectionFactory() {
                @Override
                public RedisConnection getConnection() {
                    return new JedisConnection(pool);
                }
            };
            Connection connection = new TemplateConnection(factory, Runnable::run, () -> key);

            assertThatThrownBy(() -> connection.call(Request.of("GET", key), Duration.ofSeconds(30)))
                    .isInstanceOf(RedisFailure.class);

            assertThat(connection.isOpen()).isFalse();
            try (Jedis next = pool.getResource()) {
                assertThat(next.get("theirs")).isEqualTo("their value");
            }
        }
    }

    /** Runs out of memory between a command and its reply. */
    private static final class JedisConnection extends org.springframework.data.redis.connection.jedis.JedisConnection {
        JedisConnection(JedisPool pool) {
            super(pool.getResource(), pool, 0);
        }

        @Override
        public Object execute(String command, byte[]... args) {
            // The cast is for Spring Data Redis 4.2, where the declared type is no longer Jedis.
            Jedis.class.cast(getNativeConnection()).getClient().sendCommand(Protocol.Command.valueOf(command), args);
            throw new OutOfMemoryError("for the test");
        }
    }
}
