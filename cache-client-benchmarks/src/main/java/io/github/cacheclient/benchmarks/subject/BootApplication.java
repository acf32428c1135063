package io.github.cacheclient.benchmarks.subject;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;

/** A Spring Boot application with auto-configured Redis. All subjects share a class path, so each leaves parts out. */
@EnableAutoConfiguration
final class BootApplication {
    static final String STARTER = "io.github.cacheclient";
    static final String METRICS = "org.springframework.boot.micrometer";

    /** Starts an application that has neither CacheClient nor metrics. */
    static ConfigurableApplicationContext startPeer(Deployment deployment) {
        return builder(deployment, List.of(STARTER, METRICS)).run();
    }

    /** Prepares an application without the auto-configurations in the packages {@code without}. */
    static SpringApplicationBuilder builder(Deployment deployment, List<String> without) {
        List<String> excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> without.stream().anyMatch(name::startsWith))
                .toList();
        Map<String, Object> properties = new HashMap<>();
        properties.put("spring.autoconfigure.exclude", String.join(",", excluded));
        properties.put("spring.data.redis.repositories.enabled", false);
        if (deployment.isCluster()) {
            properties.put("spring.data.redis.cluster.nodes", Deployment.HOST + ":" + deployment.port());
        } else {
            properties.put("spring.data.redis.host", Deployment.HOST);
            properties.put("spring.data.redis.port", deployment.port());
        }
        if (deployment.topology() == Deployment.Topology.JEDIS) {
            // Boot's pool of 8 would keep 64 callers queueing.
            properties.put("spring.data.redis.client-type", "jedis");
            properties.put("spring.data.redis.jedis.pool.max-active", 64);
            properties.put("spring.data.redis.jedis.pool.max-idle", 64);
        }
        return new SpringApplicationBuilder(BootApplication.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties);
    }
}
