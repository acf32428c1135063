package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.service.Catalogue;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopService;
import io.github.cacheclient.benchmarks.service.Visitors;
import io.github.cacheclient.benchmarks.subject.Deployment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/** The shop service under 3 visitors, which leave the cores part idle, and then under 96, which fill them. */
public record WholeService() implements Workload {
    private static final int FEW = 3;
    private static final int WRITE_PERCENT = 1;
    private static final int MANY = 96;
    private static final int BATCH = 100;

    @Override
    public Map<Metric, Double> run(Turn turn) throws Exception {
        ShopService service = turn.forScenario(ShopService.class, () -> start(turn));
        Deployment redis = turn.deployment();
        boolean warmingUp = !turn.order().warmUp().isZero();
        if (warmingUp) {
            // This leaves the JIT a core, and makes the code of writes and misses hot long before 1% of writes would.
            service.visit(24, 15, turn.length().multipliedBy(3));
        }
        Visitors.Tally light = service.visit(FEW, WRITE_PERCENT, turn.length().dividedBy(4));

        long statements = service.statements();
        double commands = redis.commands();
        double keysRead = redis.keysRead();
        Usage before = Usage.now(redis).withoutThisThread();
        long start = System.nanoTime();
        Visitors.Tally full = service.visit(MANY, WRITE_PERCENT, turn.length().multipliedBy(warmingUp ? 1 : 2));
        long nanos = System.nanoTime() - start;
        long requests = full.latencies().getTotalCount();
        Map<Metric, Double> figures = Usage.now(redis).withoutThisThread().perCall(before, requests);
        Assert.state(
                turn.order().api().isLocal() || redis.keysRead() - keysRead >= full.reads(),
                "Some reads were answered without Redis");
        figures.put(Metric.REQUESTS, requests * 1e9 / nanos);
        figures.put(Metric.P99, full.latencies().getValueAtPercentile(99) / 1e3);
        figures.put(Metric.LIGHT_P50, light.latencies().getValueAtPercentile(50) / 1e3);
        figures.put(Metric.QUERIES, 1e3 * (service.statements() - statements) / requests);
        figures.put(Metric.COMMANDS, (redis.commands() - commands) / requests);
        figures.put(Metric.STALE, 100.0 * (full.staleReads() + light.staleReads()) / (full.reads() + light.reads()));
        return figures;
    }

    private static ShopService start(Turn turn) throws Exception {
        ShopService service = new ShopService((instance, repository) ->
                turn.subject(instance).openShops(turn.order().api(), repository));
        // The second pass fills a local tier that keeps only what it has read from Redis.
        fill(service);
        fill(service);
        if (turn.order().api().isLocal()) {
            Rows.await(
                    () -> {
                        double before = turn.deployment().keysRead();
                        service.caches().forEach(caches -> caches.shops(Set.of(0L, 1L)));
                        service.caches().forEach(caches -> caches.page(0L));
                        return turn.deployment().keysRead() == before;
                    },
                    "The local tier does not hold the shops and pages");
        }
        checkInvalidation(service);
        return service;
    }

    private static void fill(ShopService service) throws Exception {
        for (ShopCaches caches : service.caches()) {
            Rows.forEach(
                    Catalogue.SHOPS / BATCH,
                    batch -> caches.shops(LongStream.range(batch * BATCH, (batch + 1) * BATCH)
                            .boxed()
                            .collect(Collectors.toSet())));
            Rows.forEach(Catalogue.PAGES, caches::page);
        }
    }

    /** With nothing else going on, every instance must cache a row and its pages, and soon show a write to it. */
    private static void checkInvalidation(ShopService service) {
        long id = Catalogue.SHOPS - 1;
        Rows.await(
                () -> {
                    long statements = service.statements();
                    return shows(service, id, 0) && service.statements() == statements;
                },
                "The shops are not cached");
        service.rate(id);
        Rows.await(() -> shows(service, id, 1), "A write never reached some instance's row or pages");
    }

    private static boolean shows(ShopService service, long id, long version) {
        return service.caches().stream()
                .flatMap(caches -> Stream.concat(
                        caches.shops(Set.of(id)).values().stream(),
                        Catalogue.pagesAround(id).stream().flatMap(page -> caches.page(page).stream())))
                .filter(shop -> shop.getId() == id)
                .allMatch(shop -> shop.getVersion() == version);
    }

    @Override
    public List<Metric> judgedBy() {
        return List.of(Metric.REQUESTS, Metric.P99, Metric.STALE);
    }
}
