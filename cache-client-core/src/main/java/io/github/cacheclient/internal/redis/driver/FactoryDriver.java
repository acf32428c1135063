package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.RedisFailure;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.Lifecycle;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Chooses the driver for the application's connection factory, and follows that factory: to its new target after a
 * refresh, and through a stop and a start. Spring announces neither to us, so it looks whenever it is asked for masters.
 */
final class FactoryDriver implements Driver {
    private static final Logger log = LoggerFactory.getLogger(FactoryDriver.class);

    /** A shutdown stops the factory before it destroys the client, and this spares most of them a logged outage. */
    private static final long STOP_GRACE_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Duration IDLE_POLL = Duration.ofMillis(250);

    private final RedisConnectionFactory factory;
    private final boolean useTemplate;
    private final Keys keys;
    private final Duration connectTimeout;

    /** The masters of an earlier target, which must not be dialled with the credentials of this one. */
    private final Set<Address> formerMasters = ConcurrentHashMap.newKeySet();

    private volatile BooleanSupplier needed = () -> false;

    /** Null while the factory is stopped or its target is refused. */
    private volatile @Nullable Driver driver;

    private volatile String whyNoDriver = "";
    private volatile List<@Nullable Address> masters = List.of();
    private RedisConnectionFactory target;

    /** When the target was last seen running; null if never, as with one that the application starts late. */
    private @Nullable Long lastRunning;

    /** Whether the last driver chosen borrows the factory's connections. */
    private boolean borrows;

    /** The factory that was started again for the last evictions, and must be left stopped. */
    private @Nullable Lifecycle restarted;

    private boolean closing;
    private boolean closed;

    FactoryDriver(RedisConnectionFactory factory, boolean useTemplate, Keys keys, Duration connectTimeout) {
        this.factory = factory;
        this.useTemplate = useTemplate;
        this.keys = keys;
        this.connectTimeout = connectTimeout;
        this.target = currentTarget();
        open();
    }

    private void open() {
        driver = choose(target);
        borrows = driver instanceof TemplateDriver;
    }

    private RedisConnectionFactory currentTarget() {
        return useTemplate ? factory : KnownFactory.targetOf(factory);
    }

    private Driver choose(RedisConnectionFactory chosenFor) {
        boolean direct = !useTemplate && !KnownFactory.of(chosenFor).ownClient();
        if (!KnownFactory.isLettuce(chosenFor)) {
            return new TemplateDriver(factory, keys);
        }
        Driver own = direct ? LettuceDriver.of(chosenFor, connectTimeout) : null;
        if (own != null) {
            return own;
        }
        String name = chosenFor.getClass().getName();
        if (LettuceDriver.prefersReplicas(chosenFor)) {
            throw new IllegalArgumentException("The cache must use the connections of " + name + " itself, because of"
                    + " cache-client.use-template or an overridden createClient(), but those read from replicas, which"
                    + " can still hold an evicted value. Give the cache a template on a factory without readFrom");
        }
        if (!useTemplate) {
            log.info("The cache uses the connections of {}, since it cannot copy that factory's settings.", name);
        }
        return new TemplateDriver(factory, keys);
    }

    @Override
    public List<@Nullable Address> masters(boolean doubt) {
        // The target is fetched outside the lock, since that may create a bean.
        follow(currentTarget());
        List<@Nullable Address> answer = driver().masters(doubt);
        if (!formerMasters.isEmpty()) {
            formerMasters.removeIf(answer::contains);
        }
        masters = answer;
        return answer;
    }

    private synchronized void follow(RedisConnectionFactory current) {
        if (closed) {
            return;
        }
        if (current != target) {
            masters.stream().filter(Objects::nonNull).forEach(formerMasters::add);
            disconnect("the connection factory has been replaced");
            target = current;
            lastRunning = null;
        }
        if (isStopped() && !closing && !needed.getAsBoolean()) {
            disconnect("the connection factory is stopped");
        } else if (driver == null) {
            try {
                open();
            } catch (IllegalArgumentException refused) {
                whyNoDriver = String.valueOf(refused.getMessage());
            }
        }
    }

    private boolean isStopped() {
        long now = System.nanoTime();
        if (target instanceof Lifecycle lifecycle && lifecycle.isRunning()) {
            lastRunning = now;
        }
        return lastRunning != null && now - lastRunning > STOP_GRACE_NANOS;
    }

    private void disconnect(String why) {
        Driver old = driver;
        whyNoDriver = why;
        driver = null;
        if (old != null) {
            old.close();
        }
    }

    private Driver driver() {
        Driver current = driver;
        if (current == null) {
            throw RedisFailure.unsent(whyNoDriver);
        }
        return current;
    }

    @Override
    public Duration pollInterval() {
        Driver current = driver;
        return current == null ? IDLE_POLL : current.pollInterval();
    }

    @Override
    public Connection connect(Address address) {
        Driver current = driver();
        if (formerMasters.contains(address)) {
            throw RedisFailure.unsent("the connection factory has been replaced");
        }
        return current.connect(address);
    }

    @Override
    public void forget(Address address) {
        formerMasters.remove(address);
        Driver current = driver;
        if (current != null) {
            current.forget(address);
        }
    }

    @Override
    public void stayConnectedWhile(BooleanSupplier needed) {
        this.needed = needed;
    }

    /** A shutdown stops the factory before it destroys beans, and a stopped factory lends no connection. */
    @Override
    public synchronized void prepareToClose() {
        closing = true;
        if (borrows && lastRunning != null && target instanceof Lifecycle lifecycle && !lifecycle.isRunning()) {
            restarted = lifecycle;
            try {
                lifecycle.start();
            } catch (RuntimeException e) {
                log.warn(
                        "The connection factory could not be started for the last evictions ({}).",
                        RedisFailure.of(e).reason());
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect("the client has been closed");
        if (restarted != null) {
            restarted.stop();
        }
    }
}
