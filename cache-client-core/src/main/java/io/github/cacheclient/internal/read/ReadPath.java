package io.github.cacheclient.internal.read;

import io.github.cacheclient.CacheClientBuilder.LoadObserver;
import io.github.cacheclient.RebuildExecutor;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Policy;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.tx.Transactions;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;

/** The steps that all reads share, and the way to begin a {@link Read}. */
public final class ReadPath {
    final Redis redis;
    final Time time;

    private final LeasedLoads leased;
    private final OutageLoads outage;
    private final FetchStep fetch;
    private final FilterStep filter;
    private final VersionStep version;
    private final ClaimStep claim;
    private final LoadStep load;
    private final StoreStep store;
    private final WaitStep waits;
    private final KeyState first;

    /** The parts that reads share with writes, and those that the application may replace. */
    public record Parts(
            Redis redis,
            Keys keys,
            Time time,
            Tokens tokens,
            EntryEncoder entries,
            LeasedLoads leased,
            OutageLoads outage,
            Generations generations,
            TagVersions tagVersions,
            LocalTiers localTiers,
            Transactions transactions,
            RebuildExecutor rebuildExecutor,
            TaskDecorator taskDecorator,
            LoadObserver loadObserver) {}

    /** The reads of a client that is not {@code enabled} go straight to their loaders. */
    public ReadPath(Parts parts, boolean enabled) {
        this.redis = parts.redis;
        this.time = parts.time;
        this.leased = parts.leased;
        this.outage = parts.outage;
        this.version = new VersionStep(parts.tagVersions);
        this.filter = new FilterStep(redis);
        this.claim = new ClaimStep(redis, parts.keys, parts.entries, parts.tokens, leased, new OutageClaims(outage));
        WriteBacks writeBacks = new WriteBacks(time);
        redis.drainBeforeClosing(writeBacks::isDrained);
        this.fetch = new FetchStep(parts, claim, writeBacks);
        this.load = new LoadStep(time, parts.entries, parts.loadObserver);
        this.store = new StoreStep(redis, leased, outage, writeBacks);
        this.waits = new WaitStep(redis, time);
        this.first = enabled ? KeyState.Fetch.FIRST : new KeyState.Claim(Miss.PRIVATE);
    }

    /** Returns a read of distinct ids, in which the local tier has answered those that it has. A bad id is thrown here. */
    public <ID, V> Read<ID, V> begin(
            Policy<V> policy, Purpose purpose, CallScope scope, Loader<ID, V> loader, Collection<ID> ids) {
        String keyScope = scope.keyScope();
        List<KeyRead<ID>> keys = new ArrayList<>(ids.size());
        for (ID id : ids) {
            List<Tag> tags = policy.tagsOf(keyScope, id);
            Supplier<@Nullable V> copies =
                    purpose.servesCaller() ? LocalHits.find(policy, keyScope, id, tags, scope.transaction()) : null;
            KeyState state = copies == null ? first : KeyState.Done.found(copies.get());
            keys.add(new KeyRead<>(id, policy.keyspace().key(keyScope, id), tags, state));
        }
        return new Read<>(this, policy, purpose, scope, loader, keys);
    }

    /** The same for one id, which the local tier has missed. */
    public <ID, V> Read<ID, V> beginInRedis(
            Policy<V> policy, Purpose purpose, CallScope scope, Loader<ID, V> loader, ID id, List<Tag> tags) {
        KeyRead<ID> key = new KeyRead<>(id, policy.keyspace().key(scope.keyScope(), id), tags, first);
        return new Read<>(this, policy, purpose, scope, loader, List.of(key));
    }

    <ID, V> Round start(KeyState.Step step, Read<ID, V> read, List<KeyRead<ID>> keys) {
        if (step == KeyState.Step.LOAD) {
            // A blocking loader may take long, and nothing may lie unsent meanwhile.
            redis.flush();
            return load.start(read, keys);
        }
        return redis.gather(() -> switch (step) {
            case FETCH -> fetch.start(read, keys);
            case FILTER -> filter.start(read, keys);
            case VERSION -> version.start(read, keys);
            case CLAIM -> claim.start(read, keys);
            case STORE -> store.start(read, keys);
            case QUEUE -> waits.queue(read, keys);
            case JOIN -> waits.join(read, keys);
            case WATCH -> waits.watch(read, keys);
            case LOAD -> throw new IllegalArgumentException();
        });
    }

    /** Gives up a load that has not been stored, so that others take it over. The future never fails. */
    CompletableFuture<?> release(SharedLoad shared) {
        if (shared.fence != null) {
            return leased.release(shared);
        }
        outage.end(shared);
        return Futures.done();
    }
}
