package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Takes two instances through random interleavings on one key, and checks each step against a model. */
class LeaseProtocolTest extends OnRedis {
    private static final int STEPS = 120;

    private final BlockingQueue<Load> started = new LinkedBlockingQueue<>();
    private final List<Load> running = new ArrayList<>();
    private final List<Call<Integer>> watchers = new ArrayList<>();
    private final RuntimeException failure = new IllegalStateException("the load failed");
    private DefaultCacheClient[] clients;
    private volatile int row;

    // The key holds a value, a load's lease, or nothing.
    private Integer value;
    private Load leased;
    private long waits;

    /** A loader's call, and the callers who will get its outcome. */
    private record Load(int instance, int row, CompletableFuture<Boolean> succeeds, List<Call<Integer>> callers) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void everyInterleavingFollowsTheModel(long seed) throws InterruptedException {
        clients = new DefaultCacheClient[] {client(), client()};
        Random random = new Random(seed);
        for (int step = 0; step < STEPS; step++) {
            int instance = random.nextInt(2);
            int choice = random.nextInt(12);
            if (choice < 6) {
                read(instance);
            } else if (choice < 9 && !running.isEmpty()) {
                end(running.get(random.nextInt(running.size())), choice < 8);
            } else {
                write(instance, random.nextInt(4));
            }
            until(() -> count(Count.WAITS, clients) == waits);
            assertThat(started).as("unexpected loads at step %d", step).isEmpty();
            assertThat(String.valueOf(stored(KEY)))
                    .as("step %d", step)
                    .matches(leased != null ? "!lease:.*" : String.valueOf(value));
        }
        while (!running.isEmpty()) {
            end(running.get(0), true);
        }
    }

    private void read(int instance) throws InterruptedException {
        Call<Integer> call = start(() -> clients[instance].queryWithMutex(SHOP, 1L, Integer.class, id -> {
            Load load = new Load(instance, row, new CompletableFuture<>(), new ArrayList<>());
            started.add(load);
            if (!load.succeeds().orTimeout(PATIENCE.toSeconds(), SECONDS).join()) {
                throw failure;
            }
            return load.row();
        }));
        if (value != null) {
            assertThat(call.result()).isEqualTo(row);
        } else if (leased == null) {
            expectLoadFor(List.of(call));
        } else {
            (leased.instance() == instance ? leased.callers() : watchers).add(call);
            waits++;
        }
    }

    private void expectLoadFor(List<Call<Integer>> callers) throws InterruptedException {
        leased = started.poll(PATIENCE.toSeconds(), SECONDS);
        assertThat(leased).as("the load that is due").isNotNull();
        leased.callers().addAll(callers);
        running.add(leased);
        waits += callers.size() - 1;
    }

    private void end(Load load, boolean succeeds) throws InterruptedException {
        running.remove(load);
        load.succeeds().complete(succeeds);
        for (Call<Integer> caller : load.callers()) {
            assertThat(succeeds ? caller.result() : caller.failure()).isEqualTo(succeeds ? load.row() : failure);
        }
        if (load.equals(leased)) {
            keyBecomes(succeeds ? load.row() : null);
        }
    }

    private void write(int instance, int how) throws InterruptedException {
        int next = row + 1;
        row = next;
        switch (how) {
            case 0 -> clients[instance].set(KEY, next, 1, MINUTES);
            case 1 -> redis.call("DEL", KEY);
            default -> clients[instance].evict(SHOP, 1L);
        }
        keyBecomes(how == 0 ? next : null);
    }

    private void keyBecomes(Integer content) throws InterruptedException {
        value = content;
        leased = null;
        if (content != null) {
            assertThat(Call.results(watchers)).allMatch(content::equals);
        } else if (!watchers.isEmpty()) {
            expectLoadFor(watchers);
        }
        watchers.clear();
    }
}
