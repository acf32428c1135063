package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Keys;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Finds the masters and connects to them. The blocking methods throw when they fail, and run on background threads. */
public interface Driver {

    /**
     * Returns the driver for the application's connection factory.
     *
     * @param useTemplate whether the application wants its factory called, and vouches that it leads to one Redis
     * @throws IllegalArgumentException if the factory could give a wrong answer
     */
    static Driver of(RedisConnectionFactory factory, boolean useTemplate, Keys keys, Duration connectTimeout) {
        return new FactoryDriver(factory, useTemplate, keys, connectTimeout);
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

    /** Lets connections be opened while the connection factory is stopped, for as long as {@code needed} says. */
    default void stayConnectedWhile(BooleanSupplier needed) {}

    /** Makes connections available until {@link #close}, even if the connection factory has been stopped. */
    default void prepareToClose() {}

    void close();
}
