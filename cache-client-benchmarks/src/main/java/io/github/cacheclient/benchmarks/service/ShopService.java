package io.github.cacheclient.benchmarks.service;

import io.github.cacheclient.benchmarks.subject.Deployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.springframework.util.FileSystemUtils;

/** Three instances of the service on one database. Each has its own Tomcat, connection pool and cache library. */
public final class ShopService implements AutoCloseable {
    private static final int INSTANCES = 3;

    private record Instance(ShopRepository repository, ShopCaches caches, ShopServlet servlet, Tomcat tomcat) {}

    private final Commits commits = new Commits();
    private final List<Instance> instances = new ArrayList<>();
    private final Path scratch = Files.createTempDirectory("shop-service");

    /** Starts the service, with what {@code library} opens for each instance's number and repository. */
    public ShopService(BiFunction<Integer, ShopRepository, ShopCaches> library) throws IOException, LifecycleException {
        String url = "jdbc:h2:mem:" + scratch.getFileName() + ";QUERY_CACHE_SIZE=32";
        for (int i = 0; i < INSTANCES; i++) {
            ShopRepository repository = new ShopRepository(url, commits);
            ShopCaches caches = library.apply(i, repository);
            ShopServlet servlet = new ShopServlet(repository, caches);
            instances.add(new Instance(repository, caches, servlet, serve(servlet)));
        }
        instances.get(0).repository().createShops();
    }

    private Tomcat serve(ShopServlet servlet) throws LifecycleException {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(scratch.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", Deployment.HOST);
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        Tomcat.addServlet(tomcat.addContext("", null), "shops", servlet).addMapping("/shops");
        tomcat.start();
        return tomcat;
    }

    public List<ShopCaches> caches() {
        return instances.stream().map(Instance::caches).toList();
    }

    /** Makes a write on the first instance. */
    public void rate(long id) {
        instances.get(0).servlet().rate(id);
    }

    /** Returns how many SQL statements the instances have run. */
    public long statements() {
        return instances.stream()
                .mapToLong(instance -> instance.repository().statements())
                .sum();
    }

    /** Has {@code count} visitors, spread over the instances, use the service from this thread. */
    public Visitors.Tally visit(int count, int writePercent, Duration length) throws IOException {
        List<Integer> ports = instances.stream()
                .map(instance -> instance.tomcat().getConnector().getLocalPort())
                .toList();
        return new Visitors(commits, writePercent).run(ports, count, length);
    }

    @Override
    public void close() throws IOException, LifecycleException {
        for (Instance instance : instances) {
            instance.tomcat().stop();
            instance.tomcat().destroy();
            instance.repository().close();
        }
        FileSystemUtils.deleteRecursively(scratch);
    }
}
