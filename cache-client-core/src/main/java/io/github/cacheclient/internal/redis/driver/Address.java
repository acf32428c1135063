package io.github.cacheclient.internal.redis.driver;

import java.util.Objects;
import org.springframework.data.redis.connection.RedisNode;

/** Where a Redis node listens. A port of 0 means that {@code host} only names it: a socket path, or a driver. */
public record Address(String host, int port) {

    static Address of(RedisNode node) {
        return new Address(Objects.requireNonNull(node.getHost()), Objects.requireNonNull(node.getPort()));
    }

    @Override
    public String toString() {
        return port == 0 ? host : host + ":" + port;
    }
}
