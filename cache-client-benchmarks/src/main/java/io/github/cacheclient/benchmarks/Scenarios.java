package io.github.cacheclient.benchmarks;

import static io.github.cacheclient.benchmarks.Entrant.ours;
import static io.github.cacheclient.benchmarks.Entrant.peer;

import io.github.cacheclient.benchmarks.Entrant.Role;
import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Deployment.Topology;
import io.github.cacheclient.benchmarks.subject.Library;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.benchmarks.workload.Batches;
import io.github.cacheclient.benchmarks.workload.Crowded;
import io.github.cacheclient.benchmarks.workload.Evictions;
import io.github.cacheclient.benchmarks.workload.ForeignWrites;
import io.github.cacheclient.benchmarks.workload.FrozenRedis;
import io.github.cacheclient.benchmarks.workload.HalfLoad;
import io.github.cacheclient.benchmarks.workload.Hits;
import io.github.cacheclient.benchmarks.workload.Invalidation;
import io.github.cacheclient.benchmarks.workload.LargeBesideSmall;
import io.github.cacheclient.benchmarks.workload.ListWrites;
import io.github.cacheclient.benchmarks.workload.MassExpiry;
import io.github.cacheclient.benchmarks.workload.Memory;
import io.github.cacheclient.benchmarks.workload.Misses;
import io.github.cacheclient.benchmarks.workload.Requests;
import io.github.cacheclient.benchmarks.workload.StaleReads;
import io.github.cacheclient.benchmarks.workload.Stampede;
import io.github.cacheclient.benchmarks.workload.Throughput;
import io.github.cacheclient.benchmarks.workload.UnknownIds;
import io.github.cacheclient.benchmarks.workload.WholeService;
import io.github.cacheclient.benchmarks.workload.Working;
import io.github.cacheclient.benchmarks.workload.Workload;
import io.github.cacheclient.benchmarks.workload.WriteLatency;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Every scenario, in the order in which they run. Outside the headline, only peers that can win take part. */
final class Scenarios {
    static final String HEADLINE = "headline";

    /** The scenario whose best peer sets the rate of {@link HalfLoad}. */
    static final String PEAK = "hits-64";

    private static final Entrant US = ours(Api.MUTEX);
    private static final Entrant REGION = ours(Api.REGION);
    private static final Entrant HAND = peer(Library.HAND_WRITTEN);
    private static final Entrant SPRING = peer(Library.SPRING);
    private static final Entrant LOCKING = peer(Library.SPRING_LOCKING);
    private static final Entrant JETCACHE = peer(Library.JETCACHE);
    private static final Entrant REDISSON = peer(Library.REDISSON);
    private static final Entrant[] EVERYONE = {US, HAND, SPRING, LOCKING, JETCACHE, REDISSON};

    private static final Hits HITS = Hits.of(Shape.BEAN);
    private static final Workload HITS_64 = new Throughput(HITS, 64);
    private static final Workload MISSES_64 = new Throughput(new Misses(), 64);

    private final List<Scenario> all = new ArrayList<>();
    private String group = HEADLINE;
    private Topology topology = Topology.STANDALONE;

    private Scenarios() {}

    static List<Scenario> all() {
        Scenarios catalogue = new Scenarios();
        catalogue.headline();
        catalogue.service();
        catalogue.apis();
        catalogue.batches();
        catalogue.values();
        catalogue.callers();
        catalogue.localTier();
        catalogue.writes();
        catalogue.tags();
        catalogue.protection();
        catalogue.topologies();
        return List.copyOf(catalogue.all);
    }

    private void headline() {
        // First, because one caller leaves the JIT a core of its own.
        add("hits-1", "Redis hits, 1 thread", new Throughput(HITS, 1), EVERYONE);
        add(PEAK, "Redis hits, 64 threads", HITS_64, EVERYONE);
        add("p99", "Redis hits at half the fastest peer's peak", new HalfLoad(), US, HAND, SPRING, JETCACHE);
        add(
                "local",
                "Local hits, 2 threads: private copies beside shared objects",
                new Throughput(HITS, 2),
                ours(Api.LOCAL),
                ours(Api.LOCAL_REGION),
                JETCACHE.through(Api.LOCAL),
                REDISSON.through(Api.LOCAL));
        add("misses", "Misses, 64 threads", MISSES_64, US, HAND, SPRING.as(Role.ASIDE), LOCKING, JETCACHE, REDISSON);
    }

    private void service() {
        topology = Topology.DISTANT;
        add(
                "service",
                "The shop service, without local tiers",
                new WholeService(),
                REGION,
                ours(Api.TAGGED),
                SPRING,
                SPRING.through(Api.ASYNC),
                JETCACHE,
                REDISSON);
        add(
                "service-local",
                "The shop service, with local tiers",
                new WholeService(),
                ours(Api.LOCAL_REGION),
                JETCACHE.through(Api.LOCAL),
                REDISSON.through(Api.LOCAL));
        topology = Topology.STANDALONE;
    }

    private void apis() {
        group = "apis";
        add(
                "strategies",
                "Hits by each strategy and through a region, 64 threads",
                HITS_64,
                ours(Api.PASS_THROUGH),
                ours(Api.LOGICAL_EXPIRE),
                REGION,
                SPRING,
                JETCACHE);
        add(
                "cacheable",
                "Hits through @Cacheable, 64 threads",
                HITS_64,
                ours(Api.CACHEABLE),
                ours(Api.CACHEABLE_SYNC),
                SPRING.through(Api.CACHEABLE),
                SPRING.through(Api.CACHEABLE_SYNC));
        add(
                "metrics",
                "Hits with metrics and without, 64 threads",
                HITS_64,
                new Entrant(Library.CACHE_CLIENT_METERED, Api.MUTEX, Role.OURS),
                US.as(Role.PEER));
        add(
                "filter-hits",
                "Hits with a filter and without, 64 threads",
                HITS_64,
                ours(Api.FILTERED),
                REGION.as(Role.PEER));
        add("evict", "Evictions, 64 threads", new Throughput(new Evictions(), 64), US, HAND, SPRING, JETCACHE);
        Entrant app = new Entrant(Library.SAMPLE_APP, Api.MUTEX, Role.OURS);
        add(
                "http",
                "The sample app over HTTP, 16 connections",
                new Throughput(new Requests(), 16),
                app,
                app.through(Api.PASS_THROUGH),
                app.through(Api.LOGICAL_EXPIRE));
    }

    private void batches() {
        group = "batches";
        List<Integer> sizes = List.of(10, 100, 1_000);
        for (int size : sizes) {
            add(
                    "getall-" + size,
                    "getAll of " + size + " ids, all hits, 8 threads",
                    new Throughput(new Batches(size, 0), 8),
                    REGION,
                    JETCACHE,
                    peer(Library.PLAIN_MGET));
        }
        for (int size : sizes) {
            add(
                    "getall-" + size + "-misses",
                    "getAll of " + size + " ids, 40% misses, 8 threads",
                    new Throughput(new Batches(size, size * 4 / 10), 8),
                    REGION,
                    JETCACHE);
        }
        add(
                "getall-10-misses-64",
                "getAll of 10 ids, 40% misses, 64 threads",
                new Throughput(new Batches(10, 4), 64),
                REGION,
                JETCACHE);
    }

    private void values() {
        group = "values";
        add(
                "value-50b",
                "Hits of 50 bytes, 64 threads",
                new Throughput(Hits.of(Shape.BYTES_50), 64),
                US,
                SPRING,
                JETCACHE);
        add(
                "value-10kb",
                "Hits of 10 KB, 64 threads",
                new Throughput(Hits.of(Shape.KB_10), 64),
                US,
                SPRING,
                JETCACHE,
                REDISSON);
        add(
                "value-1mb",
                "Hits of 1 MB, 8 threads",
                new Throughput(Hits.of(Shape.MB_1), 8),
                US,
                SPRING,
                JETCACHE,
                REDISSON);
        add(
                "value-list",
                "Hits of a list of 1,000 beans, 8 threads",
                new Throughput(Hits.of(Shape.BEANS_1000), 8),
                REGION,
                SPRING,
                JETCACHE,
                REDISSON);
        add(
                "pages",
                "Hits on 8,000 different pages of 50 rows, 16 threads",
                new Throughput(Hits.of(Shape.PAGE_50), 16),
                REGION,
                JETCACHE,
                REDISSON);
        add(
                "pages-memory",
                "Redis's memory for each of 1,000 pages of 50 rows",
                new Memory(Shape.PAGE_50),
                REGION,
                JETCACHE,
                REDISSON);
        add("value-mixed", "Small hits beside hits of 1 MB", new LargeBesideSmall(), US, SPRING, JETCACHE, REDISSON);
    }

    private void callers() {
        group = "callers";
        add("hits-8", "Redis hits, 8 threads", new Throughput(HITS, 8), US, HAND, SPRING, JETCACHE, REDISSON);
        add("hits-512", "Redis hits, 512 threads", new Throughput(HITS, 512), US, SPRING, JETCACHE);
        add(
                "hits-virtual",
                "Redis hits, 10,000 virtual threads",
                new Throughput(HITS, 10_000, true),
                US,
                SPRING,
                JETCACHE);
        add(
                "hits-zipf",
                "Redis hits on Zipf keys, 64 threads",
                new Throughput(new Hits(Shape.BEAN, true), 64),
                US,
                SPRING,
                JETCACHE);
        add(
                "hits-working",
                "Redis hits, 64 threads that also compute",
                new Throughput(new Working(HITS), 64),
                US,
                SPRING,
                JETCACHE);
        add(
                "hits-crowded",
                "Redis hits, 64 threads, with every core kept busy",
                new Crowded(HITS_64),
                US,
                SPRING,
                JETCACHE);
    }

    private void localTier() {
        group = "tracking";
        add(
                "invalidation",
                "An eviction reaching another instance's local tier",
                new Invalidation(),
                ours(Api.LOCAL),
                JETCACHE.through(Api.LOCAL),
                REDISSON.through(Api.LOCAL));
        add(
                "tracking-cost",
                "Writes by another program, under a tracked prefix and an untracked one",
                new ForeignWrites(),
                ours(Api.LOCAL),
                US.as(Role.ASIDE));
    }

    private void writes() {
        group = "writes";
        topology = Topology.DISTANT;
        add("distant-evict", "One eviction, Redis 1 ms away", new WriteLatency(1, false), US, SPRING);
        add("distant-commit", "A transaction with an eviction, Redis 1 ms away", new WriteLatency(1, true), US, SPRING);
        topology = Topology.STANDALONE;
        for (int instances : List.of(2, 16)) {
            String where = " in a local region, " + instances + " instances";
            Entrant[] withAndWithout = {ours(Api.LOCAL), US.as(Role.PEER)};
            add("local-evict-" + instances, "One eviction" + where, new WriteLatency(instances, false), withAndWithout);
            add(
                    "local-commit-" + instances,
                    "A transaction with an eviction" + where,
                    new WriteLatency(instances, true),
                    withAndWithout);
        }
    }

    private void tags() {
        group = "tags";
        Entrant tagged = ours(Api.TAGGED);
        add("tagged-hits", "Hits with tags and without, 64 threads", HITS_64, tagged, REGION.as(Role.PEER));
        add("lists-10", "A write that invalidates 10 lists", new ListWrites(10, 0), tagged, SPRING);
        add("lists-million", "A write that invalidates a million lists", new ListWrites(1_000_000, 0), tagged);
        add(
                "lists-beside-million",
                "A write that invalidates 10 lists, beside a million other keys",
                new ListWrites(10, 1_000_000),
                tagged,
                SPRING);
    }

    private void protection() {
        group = "protection";
        for (boolean varied : List.of(false, true)) {
            add(
                    varied ? "stampede-varied" : "stampede",
                    "Stampede: 4 instances of 50 threads, one cold key, a load of "
                            + (varied ? "75 to 125 ms" : "100 ms"),
                    new Stampede(varied),
                    US,
                    HAND,
                    SPRING.as(Role.ASIDE),
                    LOCKING,
                    JETCACHE.as(Role.ASIDE),
                    REDISSON);
        }
        add("stale-evict", "Stale reads after an eviction", new StaleReads(false), EVERYONE);
        add("stale-del", "Stale reads after a bare DEL", new StaleReads(true), EVERYONE);
        add(
                "expiry",
                "10,000 keys loaded together with a TTL of 30 minutes",
                new MassExpiry(),
                US,
                HAND,
                SPRING,
                JETCACHE,
                REDISSON);
        add(
                "unknown-ids",
                "A filter of 1,000,000 ids, then 1,000,000 unknown ids",
                new UnknownIds(),
                ours(Api.FILTERED));
        add(
                "frozen",
                "Redis frozen for 4 s under 200 threads",
                new FrozenRedis(),
                US,
                HAND,
                SPRING,
                JETCACHE,
                REDISSON);
    }

    private void topologies() {
        group = "topologies";
        hitsAndMisses(Topology.DISTANT, "Redis 1 ms away", JETCACHE);
        Entrant[] async = {
            ours(Api.ASYNC), SPRING.through(Api.ASYNC), JETCACHE.through(Api.ASYNC), REDISSON.through(Api.ASYNC)
        };
        add("distant-async-hits", "Asynchronous hits, 256 in flight, Redis 1 ms away", new Throughput(HITS, 2), async);
        add(
                "distant-async-misses",
                "Asynchronous misses, 256 in flight, Redis 1 ms away",
                new Throughput(new Misses(), 2),
                async[0],
                async[1].as(Role.ASIDE),
                async[2].as(Role.ASIDE),
                async[3]);
        add(
                "distant-getall-10-misses",
                "getAll of 10 ids, 40% misses, 16 threads, Redis 1 ms away",
                new Throughput(new Batches(10, 4), 16),
                REGION,
                JETCACHE,
                JETCACHE.through(Api.UNPROTECTED).as(Role.ASIDE));
        add(
                "distant-misses-16",
                "Misses, 16 threads, Redis 1 ms away",
                new Throughput(new Misses(), 16),
                US,
                SPRING.as(Role.ASIDE),
                JETCACHE);
        hitsAndMisses(Topology.CLUSTER, "a Cluster of 3 masters", JETCACHE);
        hitsAndMisses(Topology.JEDIS, "Jedis", HAND);
    }

    private void hitsAndMisses(Topology where, String title, Entrant protecting) {
        topology = where;
        String name = where.name().toLowerCase(Locale.ROOT);
        add(name + "-hits", "Hits, 64 threads, " + title, HITS_64, US, SPRING, protecting);
        add(name + "-misses", "Misses, 64 threads, " + title, MISSES_64, US, protecting);
    }

    private void add(String name, String title, Workload workload, Entrant... entrants) {
        all.add(new Scenario(group, name, title, topology, workload, List.of(entrants)));
    }
}
