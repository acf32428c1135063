package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Region;
import java.util.List;
import java.util.Objects;

/** Answers "no such row" for each missing id that the Bloom filter proves to have none. */
final class FilterStep {
    private final Redis redis;

    FilterStep(Redis redis) {
        this.redis = redis;
    }

    <ID> Round start(Read<ID, ?> read, List<KeyRead<ID>> keys) {
        Round round = new Round(keys.size());
        Region region = read.keyspace.region;
        String scope = read.scope.keyScope();
        BloomFilter filter = Objects.requireNonNull(region.filter(scope));
        for (KeyRead<ID> key : keys) {
            Miss miss = ((KeyState.Filter) key.state).miss();
            PendingReply verdict = round.await(redis.send(filter.check(region.filterId(scope, key.key))));
            round.then(() -> {
                try {
                    if (!filter.saysAbsent(PendingReply.resultOf(verdict))) {
                        return new KeyState.Claim(miss);
                    }
                    read.count(Count.FILTER_REJECTIONS);
                    return KeyState.Done.found(null);
                } catch (RedisFailure e) {
                    return new KeyState.Claim(e.outcomeUnknown() ? Miss.OUTAGE : miss);
                }
            });
        }
        return round;
    }
}
