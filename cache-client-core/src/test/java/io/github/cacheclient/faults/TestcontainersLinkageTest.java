package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.Info;
import org.junit.jupiter.api.Test;
import org.testcontainers.shaded.com.github.dockerjava.core.DockerClientConfig;

/** A clash with our dependency versions would otherwise show only on a machine where Docker runs. */
class TestcontainersLinkageTest {
    @Test
    void readsDockersAnswersOnThisClasspath() throws Exception {
        Info info = DockerClientConfig.getDefaultObjectMapper().readValue("{\"ServerVersion\":\"28\"}", Info.class);

        assertThat(info.getServerVersion()).isEqualTo("28");
    }
}
