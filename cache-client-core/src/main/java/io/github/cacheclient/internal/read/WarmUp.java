package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheRegion.WarmUpResult;
import io.github.cacheclient.internal.redis.Key;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads the ids that are not cached, a chunk at a time, and tallies and logs its progress. */
public final class WarmUp {
    private static final Logger log = LoggerFactory.getLogger(WarmUp.class);
    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Key prefix;
    private final long start = System.nanoTime();
    private long loggedAt = start;
    private long loaded;
    private long absent;
    private long skipped;
    private long failed;

    public WarmUp(Key prefix) {
        this.prefix = prefix;
    }

    /** Drives a read of each chunk of {@code ids}, so that any number of them takes constant memory. */
    public <ID> WarmUpResult run(Iterable<ID> ids, Function<Set<ID>, Read<ID, ?>> readOf) {
        for (Iterator<ID> next = ids.iterator(); next.hasNext(); ) {
            Set<ID> chunk = new LinkedHashSet<>();
            while (chunk.size() < Read.CHUNK && next.hasNext()) {
                chunk.add(next.next());
            }
            BlockingDriver.run(readOf.apply(chunk)).keys.forEach(key -> tally((KeyState.Done) key.state));
            if (System.nanoTime() - loggedAt > LOG_NANOS) {
                report("Warming up");
            }
        }
        report("Warmed up");
        return new WarmUpResult(loaded, absent, skipped, failed);
    }

    private void tally(KeyState.Done done) {
        switch (done.outcome()) {
            case STORED -> {
                loaded += done.value() == null ? 0 : 1;
                absent += done.value() == null ? 1 : 0;
            }
            case FOUND, SKIPPED -> skipped++;
            case NOT_STORED, REDIS_FAILED -> failed++;
        }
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
