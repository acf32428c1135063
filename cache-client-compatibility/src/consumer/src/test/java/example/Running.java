package example;

import io.github.cacheclient.testkit.RedisServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A started application. */
record Running(ConfigurableApplicationContext context) implements AutoCloseable {
    private static Running shared;

    /** The shop application on the shared Redis. Tests keep to ids of their own. */
    static synchronized Running shared() {
        if (shared == null) {
            shared = start(ShopApplication.class, RedisServer.shared());
        }
        return shared;
    }

    static Running start(Class<?> application, RedisServer redis, String... properties) {
        return new Running(new SpringApplicationBuilder(application)
                .main(application)
                .properties("test.redis.port=" + redis.port())
                .run(Arrays.stream(properties).map(property -> "--" + property).toArray(String[]::new)));
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    String get(String path) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    @Override
    public void close() {
        context.close();
    }
}
