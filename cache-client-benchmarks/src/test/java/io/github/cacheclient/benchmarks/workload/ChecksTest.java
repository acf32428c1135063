package io.github.cacheclient.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.Deployment;
import io.github.cacheclient.benchmarks.subject.Subject;
import io.github.cacheclient.benchmarks.subject.Table;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

/** A subject that cheats gets no figure. */
class ChecksTest {
    private final Table table = new Table();

    @Test
    void hitsThatLoadFail() throws Exception {
        assertThatThrownBy(oneCall(new Hits(Shape.KB_10), Api.MUTEX, table::apply)::run)
                .hasMessage("1 loads, where the scenario has 0");
    }

    @Test
    void hitsThatYieldAnotherRowFail() throws Exception {
        AtomicBoolean wrong = new AtomicBoolean();
        Runnable call = oneCall(new Hits(Shape.KB_10), Api.MUTEX, id -> Shape.KB_10.create(wrong.get() ? id + 1 : id));
        wrong.set(true);
        assertThatThrownBy(call::run).hasMessageContaining("another's value");
    }

    @Test
    void localHitsThatGoToRedisFail() throws Exception {
        RedisServer.shared().call("SET", "present", "1");
        Runnable call = oneCall(new Hits(Shape.MB_1), Api.LOCAL, id -> {
            RedisServer.shared().call("GET", "present");
            return Shape.MB_1.create(id);
        });
        assertThatThrownBy(call::run).hasMessageContaining("went to Redis");
    }

    @Test
    void redisHitsThatSkipRedisFail() throws Exception {
        assertThatThrownBy(oneCall(new Hits(Shape.KB_10), Api.MUTEX, Shape.KB_10::create)::run)
                .hasMessageContaining("without Redis");
    }

    @Test
    void missesKeptOnlyInMemoryFail() throws Exception {
        Map<Long, Object> memory = new HashMap<>();
        assertThatThrownBy(oneCall(new Misses(), Api.MUTEX, id -> memory.computeIfAbsent(id, table))::run)
                .hasMessageContaining("never reached Redis");
    }

    @Test
    void missesThatLeaveOnlyALockFail() throws Exception {
        Cache locking = id -> {
            RedisServer.shared().call("SET", "lock:" + id, "1");
            return table.apply(id);
        };
        assertThatThrownBy(oneCall(new Misses(), Api.MUTEX, locking)::run)
                .hasMessage("2 loads, where the scenario has 1");
    }

    @Test
    void asynchronousHitsThatYieldAnotherRowFail() {
        InFlight reads = new InFlight(
                new Cache() {
                    @Override
                    public Object get(Long id) {
                        return Shape.BEAN.create(id + 1);
                    }

                    @Override
                    public CompletionStage<?> getAsync(Long id) {
                        return CompletableFuture.completedFuture(get(id));
                    }
                },
                Shape.BEAN);
        reads.read(1L);
        assertThatThrownBy(reads::finish).hasStackTraceContaining("another's value");
    }

    @Test
    void aStallCountsAgainstEveryCallThatWasDueMeanwhile() throws Exception {
        long[] stallEnd = {0};
        Runnable stalling = () -> {
            synchronized (stallEnd) {
                stallEnd[0] = stallEnd[0] == 0 ? System.nanoTime() + 400_000_000 : stallEnd[0];
                Schedule.sleepUntil(stallEnd[0]);
            }
        };
        Histogram nanos = Schedule.run(new Traffic.Calls(() -> stalling, calls -> {}), 5_000, Duration.ofMillis(200));
        assertThat(nanos.getTotalCount()).isEqualTo(1_000);
        assertThat(nanos.getMinValue()).isGreaterThan(190_000_000);
    }

    /** Prepares the traffic, and returns what makes one call and then the final check. */
    private Runnable oneCall(Traffic traffic, Api api, Cache cache) throws Exception {
        int port = RedisServer.shared().port();
        Deployment deployment = new Deployment(Deployment.Topology.STANDALONE, port, List.of(port));
        Turn.Order order = new Turn.Order(new Throughput(traffic, 1), api, deployment, Duration.ZERO, Duration.ZERO, 0);
        Traffic.Calls calls = traffic.prepare(new OneCache(order, table, cache));
        return () -> {
            calls.caller().get().run();
            calls.check().accept(1);
        };
    }

    private record OneCache(Order order, Table table, Cache cache) implements Turn {
        @Override
        public Cache cache(int instance, Shape shape) {
            return cache;
        }

        @Override
        public String prefix(Shape shape) {
            return shape + ":";
        }

        @Override
        public <T extends AutoCloseable> T forScenario(Class<T> type, Callable<T> start) throws Exception {
            return start.call();
        }

        @Override
        public Subject subject(int instance) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void setFrozen(boolean frozen) {
            throw new UnsupportedOperationException();
        }
    }
}
