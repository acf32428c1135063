package io.github.cacheclient.sample;

import io.github.cacheclient.testkit.RedisServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The sample app on a free port, and an HTTP client of it. */
final class RunningSample implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static RunningSample shared;

    private final ConfigurableApplicationContext context;
    private int shopsCachedAtReadiness = -1;

    RunningSample(String... settings) {
        SpringApplication application = new SpringApplication(SampleApplication.class);
        application.addListeners((ApplicationListener<ApplicationEvent>) event -> {
            if (event instanceof AvailabilityChangeEvent<?> change
                    && change.getState() == ReadinessState.ACCEPTING_TRAFFIC) {
                StringRedisTemplate redis = ((BeanFactory) change.getSource()).getBean(StringRedisTemplate.class);
                shopsCachedAtReadiness = redis.keys("sample:shop:*").size();
            }
        });
        context = application.run(
                Stream.concat(Stream.of("server.port=0", "logging.level.root=warn"), Stream.of(settings))
                        .map(setting -> "--" + setting)
                        .toArray(String[]::new));
    }

    /** One for the JVM, configured to use {@link RedisServer#shared()}, where an earlier run has left a shop. */
    static synchronized RunningSample shared() {
        if (shared == null) {
            RedisServer redis = RedisServer.shared();
            redis.call("SET", "sample:shop:900", "{\"id\":900,\"name\":\"From the last run\"}");
            shared = new RunningSample(
                    "spring.data.redis.host=" + redis.host(),
                    "spring.data.redis.port=" + redis.port(),
                    "spring.data.redis.timeout=10s",
                    "cache-client.redis-timeout=10s",
                    "cache-client.regions.shop.max-concurrent-loads=1",
                    "cache-client.regions.shop.load-timeout=1s",
                    "cache-client.regions.shop-types.local.enabled=true");
        }
        return shared;
    }

    int shopsCachedAtReadiness() {
        return shopsCachedAtReadiness;
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    String url() {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    Answer get(String path) {
        return send("GET", path, "");
    }

    Answer post(String path) {
        return send("POST", path, "");
    }

    /** {@code headers} are names and values in turn. */
    Answer send(String method, String path, String json, String... headers) {
        return sendAsync(method, path, json, headers).join();
    }

    CompletableFuture<Answer> sendAsync(String method, String path, String json, String... headers) {
        return call(method, url() + path, json, headers);
    }

    static CompletableFuture<Answer> call(String method, String url, String json, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url))
                .timeout(Duration.ofSeconds(60))
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .header("Content-Type", "application/json");
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new Answer(response.statusCode(), response.headers(), response.body()));
    }

    /** How many queries reached the shop's database while {@code calls} ran. */
    long queriesDuring(Runnable calls) {
        long before = get("/stats").json().path("databaseQueries").asLong();
        calls.run();
        return get("/stats").json().path("databaseQueries").asLong() - before;
    }

    @Override
    public void close() {
        context.close();
    }

    record Answer(int status, HttpHeaders headers, String body) {
        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        String text(String field) {
            return json().required(field).asString();
        }
    }
}
