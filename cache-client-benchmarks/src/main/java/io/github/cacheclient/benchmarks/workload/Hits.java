package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Reads of cached rows, with ids drawn evenly beforehand. */
public record Hits(Shape shape) implements Traffic {
    private static final int DRAWS = 1 << 16;

    @Override
    public Calls prepare(Turn turn) throws Exception {
        Cache cache = Rows.filled(turn, shape);
        Long[] ids = draw();
        double readBefore = turn.deployment().keysRead();
        boolean local = turn.order().api().isLocal();
        boolean mustBeLocal = local && turn.order().warmUp().isZero();
        InFlight inFlight = new InFlight(cache, shape);
        Supplier<Runnable> caller = turn.order().api() == Api.ASYNC
                ? () -> () -> inFlight.read(ids[ThreadLocalRandom.current().nextInt(DRAWS)])
                : () -> new Reader(cache, shape, ids);
        return new Calls(caller, calls -> {
            inFlight.finish();
            Rows.checkLoads(turn.table().loads(), 0);
            double read = turn.deployment().keysRead() - readBefore;
            Assert.state(!mustBeLocal || read < 0.01 * calls, "Over 1% of the local hits went to Redis");
            Assert.state(local || read >= calls, "Some Redis hits were answered without Redis");
        });
    }

    private Long[] draw() {
        return new SplittableRandom(1).longs(DRAWS, 0, shape.keys()).boxed().toArray(Long[]::new);
    }

    private static final class Reader implements Runnable {
        private final Cache cache;
        private final Shape shape;
        private final Long[] ids;
        private int next = ThreadLocalRandom.current().nextInt(DRAWS);

        /** Makes each value escape, so that the JIT cannot leave a copy unmade. */
        private @Nullable Object last;

        Reader(Cache cache, Shape shape, Long[] ids) {
            this.cache = cache;
            this.shape = shape;
            this.ids = ids;
        }

        @Override
        public void run() {
            Long id = ids[next++ & (DRAWS - 1)];
            last = cache.get(id);
            Rows.checkId(id, last);
            if ((next & 4095) == 0) {
                Rows.checkEquals(shape, id, last);
            }
        }
    }
}
