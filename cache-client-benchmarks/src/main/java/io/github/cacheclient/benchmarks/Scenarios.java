package io.github.cacheclient.benchmarks;

import static io.github.cacheclient.benchmarks.Entrant.ours;
import static io.github.cacheclient.benchmarks.Entrant.peer;

import io.github.cacheclient.benchmarks.Entrant.Role;
import io.github.cacheclient.benchmarks.subject.Api;
import io.github.cacheclient.benchmarks.subject.Cache.Variant;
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
import io.github.cacheclient.benchmarks.workload.OneCaller;
import io.github.cacheclient.benchmarks.workload.OneCaller.Call;
import io.github.cacheclient.benchmarks.workload.StaleReads;
import io.github.cacheclient.benchmarks.workload.Stampede;
import io.github.cacheclient.benchmarks.workload.Throughput;
import io.github.cacheclient.benchmarks.workload.UnknownIds;
import io.github.cacheclient.benchmarks.workload.WholeService;
import io.github.cacheclient.benchmarks.workload.Workload;
import io.github.cacheclient.benchmarks.workload.WriteLatency;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Every scenario, in the order in which they run. Only peers that can win take part in the lesser ones. */
final class Scenarios {
    /** The scenario whose best peer sets the rate of {@link HalfLoad}. */
    static final String PEAK = "hits-64";

    private static final Entrant US = ours(Api.MUTEX);
    private static final Entrant REGION = ours(Api.REGION);
    private static final Entrant HAND = peer(Library.HAND_WRITTEN);
    private static final Entrant SPRING = peer(Library.SPRING);
    private static final Entrant LOCKING = peer(Library.SPRING_LOCKING);
    private static final Entrant JETCACHE = peer(Library.JETCACHE);
    private static final Entrant JETCACHE_UNPROTECTED = JETCACHE.through(Api.UNPROTECTED);
    private static final Entrant REDISSON = peer(Library.REDISSON);
    private static final Entrant[] EVERYONE = {US, HAND, SPRING, LOCKING, JETCACHE, REDISSON};

    private static final Hits HITS = new Hits(Shape.BEAN);
    private static final Workload HITS_64 = new Throughput(HITS, 64);
    private static final Workload MISSES_64 = new Throughput(new Misses(), 64);

    private final List<Scenario> all = new ArrayList<>();
    private String group = "";
    private Topology topology = Topology.STANDALONE;
    private Pace pace = Pace.USUAL;

    private Scenarios() {}

    static List<Scenario> all() {
        Scenarios catalogue = new Scenarios();
        catalogue.headline();
        catalogue.distant();
        catalogue.calls();
        catalogue.loopback();
        catalogue.apis();
        catalogue.batches();
        catalogue.values();
        catalogue.callers();
        catalogue.writes();
        catalogue.protection();
        catalogue.topologies();
        return List.copyOf(catalogue.all);
    }

    private void headline() {
        begin("headline", Topology.DISTANT, Pace.SERVICE);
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
    }

    private void distant() {
        begin("distant", Topology.DISTANT, Pace.USUAL);
        add("distant-hits", "Hits, 16 threads, Redis 1 ms away", new Throughput(HITS, 16), US, SPRING, JETCACHE);
        add(
                "distant-misses",
                "Misses, 16 threads, Redis 1 ms away",
                new Throughput(new Misses(), 16),
                US,
                SPRING.as(Role.ASIDE),
                JETCACHE);
        add(
                "distant-getall-10-misses",
                "getAll of 10 ids, 40% misses, 16 threads, Redis 1 ms away",
                new Throughput(new Batches(10, 4), 16),
                REGION,
                JETCACHE,
                JETCACHE_UNPROTECTED.as(Role.ASIDE));
        add("distant-evict", "One eviction, Redis 1 ms away", new WriteLatency(1, false), US, SPRING);
        add("distant-commit", "A transaction with an eviction, Redis 1 ms away", new WriteLatency(1, true), US, SPRING);
        Entrant spring = SPRING.through(Api.ASYNC);
        Entrant jetcache = JETCACHE.through(Api.ASYNC);
        Entrant redisson = REDISSON.through(Api.ASYNC);
        add(
                "distant-async-misses",
                "Asynchronous misses, 256 in flight, Redis 1 ms away",
                new Throughput(new Misses(), 2),
                ours(Api.ASYNC),
                spring.as(Role.ASIDE),
                jetcache.as(Role.ASIDE),
                redisson);
        pace = Pace.THOROUGH;
        add(
                "distant-async-hits",
                "Asynchronous hits, 256 in flight, Redis 1 ms away",
                new Throughput(HITS, 2),
                ours(Api.ASYNC),
                spring,
                jetcache,
                redisson);
    }

    private void calls() {
        begin("calls", Topology.DISTANT, Pace.BRIEF);
        call("get", Call.GET, Variant.PLAIN, Shape.BEAN, 1);
        call("get-page", Call.GET, Variant.PLAIN, Shape.PAGE_50, 1);
        call("get-own-ttl", Call.GET, Variant.OWN_TTL, Shape.BEAN, 1);
        call("get-1-tag", Call.GET, Variant.ONE_TAG, Shape.BEAN, 1);
        call("get-100-tags", Call.GET, Variant.HUNDRED_TAGS, Shape.BEAN, 1);
        call("miss", Call.MISS, Variant.PLAIN, Shape.BEAN, 1);
        call("miss-own-ttl", Call.MISS, Variant.OWN_TTL, Shape.BEAN, 1);
        call("miss-1-tag", Call.MISS, Variant.ONE_TAG, Shape.BEAN, 1);
        call("miss-100-tags", Call.MISS, Variant.HUNDRED_TAGS, Shape.BEAN, 1);
        call("getifpresent", Call.GET_IF_PRESENT, Variant.PLAIN, Shape.BEAN, 1);
        call("put", Call.PUT, Variant.PLAIN, Shape.BEAN, 1);
        call("put-page", Call.PUT, Variant.PLAIN, Shape.PAGE_50, 1);
        call("put-100-tags", Call.PUT, Variant.HUNDRED_TAGS, Shape.BEAN, 1);
        for (int size : List.of(1, 1_000, 10_000)) {
            call("getall-" + size, Call.GET_ALL, Variant.PLAIN, Shape.BEAN, size);
            call("evictall-" + size, Call.EVICT_ALL, Variant.PLAIN, Shape.BEAN, size);
        }
        call("getall-1000-tagged", Call.GET_ALL, Variant.ONE_TAG, Shape.BEAN, 1_000);
        call("getall-1000-misses", Call.MISS, Variant.PLAIN, Shape.BEAN, 1_000);
        call("evicttag", Call.EVICT_TAG, Variant.TAGGED_REGION, Shape.BEAN, 100);
        call("clear-tagged", Call.CLEAR, Variant.TAGGED_REGION, Shape.BEAN, 100);
        for (Api api : List.of(Api.CACHEABLE_FUTURE, Api.CACHEABLE_MONO)) {
            for (Call call : List.of(Call.GET, Call.MISS)) {
                String name = "call-" + api + (call == Call.MISS ? "-miss" : "");
                add(
                        name,
                        "One caller: " + name,
                        new OneCaller(call, Variant.PLAIN, Shape.BEAN, 1),
                        ours(api),
                        SPRING.through(api));
            }
        }
    }

    /** Adds a call through each interface, beside JetCache's if it has the call, and otherwise beside our blocking one. */
    private void call(String name, Call call, Variant variant, Shape shape, int size) {
        List<Entrant> entrants = new ArrayList<>(List.of(ours(Api.ASYNC), ours(Api.REACTOR), ours(Api.SCOPED)));
        entrants.add(0, variant == Variant.PLAIN ? REGION : REGION.as(Role.PEER));
        if (variant == Variant.PLAIN) {
            entrants.add(JETCACHE_UNPROTECTED);
        }
        add(
                "call-" + name,
                "One caller: " + name,
                new OneCaller(call, variant, shape, size),
                entrants.toArray(Entrant[]::new));
    }

    private void loopback() {
        begin("loopback", Topology.STANDALONE, Pace.USUAL);
        // First, because one caller leaves the JIT a core of its own.
        add("hits-1", "Redis hits, 1 thread", new Throughput(HITS, 1), US, SPRING, JETCACHE, REDISSON);
        pace = Pace.THOROUGH;
        add(PEAK, "Redis hits, 64 threads", HITS_64, US, HAND, SPRING, JETCACHE, REDISSON);
        add("misses", "Misses, 64 threads", MISSES_64, US, HAND, SPRING.as(Role.ASIDE), JETCACHE, REDISSON);
        add(
                "local",
                "Local hits, 2 threads: private copies beside shared objects",
                new Throughput(HITS, 2),
                ours(Api.LOCAL_REGION),
                JETCACHE.through(Api.LOCAL),
                REDISSON.through(Api.LOCAL));
        pace = Pace.USUAL;
        add("p99", "Redis hits at half the fastest peer's peak", new HalfLoad(), US, SPRING, JETCACHE);
    }

    private void apis() {
        begin("apis", Topology.STANDALONE, Pace.USUAL);
        add(
                "strategies",
                "Hits by the other strategies, 64 threads",
                HITS_64,
                ours(Api.PASS_THROUGH),
                ours(Api.LOGICAL_EXPIRE),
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
                "features",
                "Hits with metrics, a filter or tags, beside our own without, 64 threads",
                HITS_64,
                new Entrant(Library.CACHE_CLIENT_METERED, Api.REGION, Role.OURS),
                ours(Api.FILTERED),
                ours(Api.TAGGED),
                REGION.as(Role.PEER));
        pace = Pace.THOROUGH;
        add("evict", "Evictions, 64 threads", new Throughput(new Evictions(), 64), US, SPRING, JETCACHE);
    }

    private void batches() {
        begin("batches", Topology.STANDALONE, Pace.USUAL);
        for (int size : List.of(10, 100)) {
            add(
                    "getall-" + size,
                    "getAll of " + size + " ids, all hits, 8 threads",
                    new Throughput(new Batches(size, 0), 8),
                    REGION,
                    JETCACHE,
                    peer(Library.PLAIN_MGET));
        }
        add(
                "getall-10-misses",
                "getAll of 10 ids, 40% misses, 8 threads",
                new Throughput(new Batches(10, 4), 8),
                REGION,
                JETCACHE,
                JETCACHE_UNPROTECTED.as(Role.ASIDE));
    }

    private void values() {
        begin("values", Topology.STANDALONE, Pace.USUAL);
        add(
                "pages",
                "Hits on 8,000 different pages of 50 rows, 16 threads",
                new Throughput(new Hits(Shape.PAGE_50), 16),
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
        add("value-10kb", "Hits of 10 KB, 64 threads", new Throughput(new Hits(Shape.KB_10), 64), US, SPRING, JETCACHE);
        add("value-1mb", "Hits of 1 MB, 8 threads", new Throughput(new Hits(Shape.MB_1), 8), US, JETCACHE, REDISSON);
        add("value-mixed", "Small hits beside hits of 1 MB", new LargeBesideSmall(), US, JETCACHE, REDISSON);
    }

    private void callers() {
        begin("callers", Topology.STANDALONE, Pace.USUAL);
        add("hits-8", "Redis hits, 8 threads", new Throughput(HITS, 8), US, SPRING, JETCACHE);
        add(
                "hits-virtual",
                "Redis hits, 10,000 virtual threads",
                new Throughput(HITS, 10_000, true),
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

    private void writes() {
        begin("writes", Topology.STANDALONE, Pace.USUAL);
        for (int instances : List.of(2, 16)) {
            add(
                    "local-commit-" + instances,
                    "A transaction with an eviction in a local region, " + instances + " instances",
                    new WriteLatency(instances, true),
                    ours(Api.LOCAL),
                    US.as(Role.PEER));
        }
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
        Entrant tagged = ours(Api.TAGGED);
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
        begin("protection", Topology.STANDALONE, Pace.USUAL);
        add(
                "stampede",
                "Stampede: 4 instances of 50 threads, one cold key, a load of 75 to 125 ms",
                new Stampede(),
                US,
                HAND,
                LOCKING,
                REDISSON);
        add("stale-evict", "Stale reads after an eviction", new StaleReads(false), EVERYONE);
        add("stale-del", "Stale reads after a bare DEL", new StaleReads(true), EVERYONE);
        add(
                "expiry",
                "10,000 keys loaded together with a TTL of 30 minutes",
                new MassExpiry(),
                US,
                SPRING,
                JETCACHE,
                REDISSON);
        add(
                "unknown-ids",
                "A filter of 1,000,000 ids, then 1,000,000 unknown ids",
                new UnknownIds(),
                ours(Api.FILTERED));
        add("frozen", "Redis frozen for 4 s under 200 threads", new FrozenRedis(), US, SPRING, JETCACHE, REDISSON);
    }

    private void topologies() {
        hitsAndMisses(Topology.CLUSTER, "a Cluster of 3 masters", JETCACHE);
        hitsAndMisses(Topology.JEDIS, "Jedis", HAND);
    }

    private void hitsAndMisses(Topology where, String title, Entrant protecting) {
        begin("topologies", where, Pace.USUAL);
        String name = where.name().toLowerCase(Locale.ROOT);
        add(name + "-hits", "Hits, 64 threads, " + title, HITS_64, US, SPRING, protecting);
        add(name + "-misses", "Misses, 64 threads, " + title, MISSES_64, US, protecting);
    }

    private void begin(String group, Topology topology, Pace pace) {
        this.group = group;
        this.topology = topology;
        this.pace = pace;
    }

    private void add(String name, String title, Workload workload, Entrant... entrants) {
        all.add(new Scenario(
                group, name, title, topology, workload.isTiming() ? pace : Pace.ONCE, workload, List.of(entrants)));
    }
}
