package io.github.cacheclient.boot;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.extension.ClientExtension;
import java.util.Objects;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/** Lets the last loaded values reach Redis before the connection factory stops, which is before any client is closed. */
final class WriteBackDrain implements SmartLifecycle {
    /** Higher phases stop first. The connection factories have phase 0, and the web server a far higher one. */
    private static final int PHASE = 1;

    private final ListableBeanFactory beans;
    private volatile boolean running;

    WriteBackDrain(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        beans.getBeansOfType(CacheClient.class, false, false).values().stream()
                .map(CacheClient::extension)
                .filter(Objects::nonNull)
                .forEach(ClientExtension::awaitWriteBacks);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
