package io.github.cacheclient.testkit;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.util.Objects;
import java.util.OptionalInt;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** Redis in Docker, published on loopback only. Testcontainers removes it when the JVM ends. */
final class RedisContainer {
    private static final int PORT = 6379;

    private RedisContainer() {}

    /** Returns the port, or nothing unless a Docker engine runs on this machine. */
    static OptionalInt start() {
        DockerClientFactory docker = DockerClientFactory.instance();
        if (!docker.isDockerAvailable() || !"localhost".equals(docker.dockerHostIpAddress())) {
            return OptionalInt.empty();
        }
        GenericContainer<?> container = new GenericContainer<>("redis:7.4-alpine");
        container.addExposedPort(PORT);
        container.setCommand("redis-server", "--save", "");
        container.setWaitStrategy(Wait.forLogMessage(".*Ready to accept connections.*\\n", 1));
        container.withCreateContainerCmdModifier(create -> Objects.requireNonNull(create.getHostConfig())
                .withPortBindings(new PortBinding(Ports.Binding.bindIp(Support.HOST), ExposedPort.tcp(PORT))));
        container.start();
        return OptionalInt.of(container.getMappedPort(PORT));
    }
}
