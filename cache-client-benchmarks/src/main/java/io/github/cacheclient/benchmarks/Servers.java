package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.subject.Deployment;
import io.github.cacheclient.benchmarks.subject.Deployment.Topology;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Redis servers of a run, each started when a scenario first needs it. */
final class Servers implements AutoCloseable {
    private final RedisServer standalone = RedisServer.start();
    private final DelayProxy proxy;
    private @Nullable RedisCluster cluster;

    Servers() throws IOException {
        this.proxy = new DelayProxy(standalone.port(), Duration.ofMillis(1));
    }

    Deployment deployment(Topology topology) {
        if (topology != Topology.CLUSTER) {
            int port = topology == Topology.DISTANT ? proxy.port() : standalone.port();
            return new Deployment(topology, port, List.of(standalone.port()));
        }
        if (cluster == null) {
            cluster = RedisCluster.start();
        }
        List<Integer> ports = cluster.nodes().stream().map(RedisServer::port).toList();
        return new Deployment(topology, ports.get(0), ports);
    }

    String version() {
        return standalone.info("redis_version");
    }

    void setFrozen(boolean frozen) {
        if (frozen) {
            standalone.freeze();
        } else {
            standalone.thaw();
        }
    }

    @Override
    public void close() throws IOException {
        proxy.close();
        standalone.close();
        if (cluster != null) {
            cluster.close();
        }
    }
}
