package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheRegion.WarmUpResult;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tallies a warm-up, and logs its progress. */
public final class WarmUp {
    private static final Logger log = LoggerFactory.getLogger(WarmUp.class);
    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Object prefix;
    private final long start = System.nanoTime();
    private long loggedAt = start;
    private long loaded;
    private long absent;
    private long skipped;
    private long failed;

    public WarmUp(Object prefix) {
        this.prefix = prefix;
    }

    public void add(List<? extends KeyRead<?, ?>> chunk) {
        for (KeyRead<?, ?> want : chunk) {
            if (want.stored && want.value != null) {
                loaded++;
            } else if (want.stored) {
                absent++;
            } else if (want.loaded || want.offline) {
                failed++;
            } else {
                skipped++;
            }
        }
        if (System.nanoTime() - loggedAt > LOG_NANOS) {
            report("Warming up");
        }
    }

    public WarmUpResult finish() {
        report("Warmed up");
        return new WarmUpResult(loaded, absent, skipped, failed);
    }

    private void report(String stage) {
        loggedAt = System.nanoTime();
        long ids = loaded + absent + skipped + failed;
        log.info(
                "{} {}: {} ids at {} a second ({} loaded, {} absent, {} skipped, {} failed)",
                stage,
                prefix,
                ids,
                Math.round(ids * 1e9 / Math.max(1, loggedAt - start)),
                loaded,
                absent,
                skipped,
                failed);
    }
}
