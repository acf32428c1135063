package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.subject.Deployment;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.subject.Table;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** Local hits under JMH: a second opinion on the one scenario so fast that the harness's own loop could matter. */
@State(Scope.Benchmark)
@Threads(2)
@Fork(
        value = 1,
        jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls start().
public class LocalHitsCheck {
    @Param({"CACHE_CLIENT", "JETCACHE", "REDISSON"})
    public Library library;

    private final Table table = new Table();
    private RedisServer redis;
    private Instances instances;
    private Cache cache;

    @Setup
    public void start() throws Exception {
        redis = RedisServer.start();
        instances = new Instances(library, table);
        Deployment deployment = new Deployment(Deployment.Topology.STANDALONE, redis.port(), List.of(redis.port()));
        cache = instances.cache(deployment, 0, Api.LOCAL, Shape.BEAN);
        table.serve(Shape.BEAN::create);
        Rows.forEach(Shape.BEAN.keys(), cache::fill);
    }

    @Benchmark
    public @Nullable Object hit() {
        return cache.get(ThreadLocalRandom.current().nextLong(Shape.BEAN.keys()));
    }

    @TearDown
    public void stop() {
        instances.keep(0);
        redis.close();
        Rows.checkLoads(table.loads(), Shape.BEAN.keys());
    }
}
