package io.github.cacheclient.faults;

import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.RegionSettings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

/** A test with servers and clients of its own. Such tests mostly wait, so the build runs several at once. */
@Tag("faults")
@Timeout(180)
public abstract class FaultTest {
    protected static final UnaryOperator<CacheClientBuilder> PATIENT = builder -> builder;

    /** For tests in which Redis goes silent. A busy machine can reach this timeout too, and they allow for that. */
    static final UnaryOperator<CacheClientBuilder> IMPATIENT = builder -> builder.redisTimeout(Duration.ofMillis(300));

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    protected final <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    @AfterEach
    final void closeWhatTheTestOwns() throws Exception {
        for (AutoCloseable resource : owned) {
            resource.close();
        }
    }

    protected final App app(int port, UnaryOperator<CacheClientBuilder> settings) {
        return app(Driver.LETTUCE, at(port), settings);
    }

    final App app(Deployment redis, UnaryOperator<CacheClientBuilder> settings) {
        return app(Driver.LETTUCE, redis, settings);
    }

    /** An instance that has connected to every master. */
    final App app(Driver driver, Deployment redis, UnaryOperator<CacheClientBuilder> settings) {
        App app = app(driver, redis.configuration(), settings);
        redis.awaitUsedBy(app);
        return app;
    }

    final App app(Driver driver, RedisConfiguration server, UnaryOperator<CacheClientBuilder> settings) {
        return app(driver.factory(server), settings);
    }

    final App app(RedisConnectionFactory factory, UnaryOperator<CacheClientBuilder> settings) {
        return own(new App(factory, settings));
    }

    static RedisStandaloneConfiguration at(int port) {
        return new RedisStandaloneConfiguration("127.0.0.1", port);
    }

    protected static UnaryOperator<CacheClientBuilder> with(
            UnaryOperator<CacheClientBuilder> base, RegionSettings region) {
        return builder -> base.apply(builder).region(App.REGION, App.PREFIX, region);
    }

    static ConditionFactory eventually() {
        return await().dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(45));
    }

    static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "fault-test");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Lets time pass, where that is the fault or the bound under test. */
    static void pass(long millis) {
        await().dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ofMillis(millis))
                .forever()
                .until(() -> true);
    }

    /** The lines that the library logs from now on about the server at {@code port}, as {@code LEVEL message}. */
    final List<String> logAbout(int port) {
        List<String> lines = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                if (event.getFormattedMessage().contains(":" + port)) {
                    lines.add(event.getLevel() + " " + event.getFormattedMessage());
                }
            }
        };
        appender.start();
        Logger logger = (Logger) LoggerFactory.getLogger("io.github.cacheclient");
        logger.addAppender(appender);
        owned.push(() -> logger.detachAppender(appender));
        return lines;
    }
}
