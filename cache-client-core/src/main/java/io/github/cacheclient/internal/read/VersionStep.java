package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.tag.Stamp;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TagVersions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives a version to each tag of a missing key that has none, since the load must begin with one. */
final class VersionStep {
    private final TagVersions versions;

    VersionStep(TagVersions versions) {
        this.versions = versions;
    }

    <ID> Round start(Read<ID, ?> read, List<KeyRead<ID>> keys) {
        Round round = new Round(keys.size());
        Map<Tag, PendingReply> sent = new HashMap<>();
        // The version must outlast the load as well as the entry.
        long needed =
                read.policy.ttlMillis() + read.keyspace.settings.loadTimeout().toMillis();
        for (KeyRead<ID> key : keys) {
            Miss miss = ((KeyState.Claim) key.state).miss();
            CompletableFuture<@Nullable Stamp> completed = round.await(versions.complete(miss.stamp(), needed, sent));
            round.then(() -> {
                try {
                    Stamp stamp = PendingReply.resultOf(completed);
                    if (stamp != null) {
                        return new KeyState.Claim(miss.stamped(stamp));
                    }
                    return miss.waitsForLease() ? KeyState.Fetch.after(miss, 1) : new KeyState.Claim(Miss.PRIVATE);
                } catch (RedisFailure e) {
                    return new KeyState.Claim(Miss.OUTAGE);
                }
            });
        }
        return round;
    }
}
