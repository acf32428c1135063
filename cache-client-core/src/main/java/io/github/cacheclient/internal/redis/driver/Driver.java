package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Keys;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/** Finds the masters and connects to them. The blocking methods throw when they fail, and run on background threads. */
public interface Driver {

    static Driver of(RedisConnectionFactory factory, boolean useTemplate, Keys keys, Duration connectTimeout) {
        boolean lettuce = !useTemplate
                && ClassUtils.isPresent("io.lettuce.core.RedisClient", Driver.class.getClassLoader())
                && factory instanceof LettuceConnectionFactory;
        return lettuce ? new LettuceDriver(factory, connectTimeout) : new TemplateDriver(factory, keys);
    }

    /**
     * Returns the master of each Cluster slot, null where there is none; outside a Cluster, the one master.
     *
     * @param doubt whether some master is out of reach or refuses, so that a second opinion is worth having
     */
    List<@Nullable Address> masters(boolean doubt);

    /** How often {@link #masters} should be asked. */
    Duration pollInterval();

    Connection connect(Address address);

    /** Frees what is kept for a node that is no longer a master. */
    default void forget(Address address) {}

    void close();
}
