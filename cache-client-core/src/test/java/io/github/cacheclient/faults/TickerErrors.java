package io.github.cacheclient.faults;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

/** While it is started, the ticker's tasks get an error wherever they log, which is in the middle of their work. */
final class TickerErrors extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.github.cacheclient");
    private volatile int thrown;

    void begin() {
        start();
        logger.addAppender(this);
    }

    int thrown() {
        return thrown;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // Logback calls this under a lock.
    protected void append(ILoggingEvent event) {
        if (Thread.currentThread().getName().startsWith("cache-client-ticker")) {
            thrown++;
            Thread.currentThread().interrupt();
            throw new OutOfMemoryError("caused by the test");
        }
    }

    @Override
    public void close() {
        logger.detachAppender(this);
    }
}
