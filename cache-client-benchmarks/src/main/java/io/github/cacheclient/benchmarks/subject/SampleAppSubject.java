package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.value.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The sample app, read over HTTP from within its JVM. Only that JVM has the app on its class path. */
public final class SampleAppSubject implements Subject {
    private final ConfigurableApplicationContext context;
    private final String root;

    SampleAppSubject(Deployment deployment) {
        System.setProperty("http.maxConnections", "64");
        this.context = SpringApplication.run(
                ClassUtils.resolveClassName("io.github.cacheclient.sample.SampleApplication", null),
                "--server.port=0",
                "--spring.data.redis.host=" + Deployment.HOST,
                "--spring.data.redis.port=" + deployment.port());
        this.root =
                "http://" + Deployment.HOST + ":" + context.getEnvironment().getRequiredProperty("local.server.port");
    }

    /** The values are the responses, as {@link JsonNode}s. */
    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        return id -> get("/shops/" + id + "?strategy=" + api.name());
    }

    public long databaseQueries() {
        return get("/stats").required("databaseQueries").asLong();
    }

    private JsonNode get(String path) {
        try (InputStream body =
                URI.create(root + path).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return JsonMapper.shared().readTree(body.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
