package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The ids of the server processes behind a proxy that has no INFO of its own. A script asks for the id of the shard that
 * holds a key, first when someone wants it, and then with each heartbeat.
 */
final class ShardIds {
    private static final int MAX_KEYS = 1_000;

    private final Node node;
    private final Map<Key, CompletableFuture<String>> ids = new ConcurrentHashMap<>();

    ShardIds(Node node) {
        this.node = node;
    }

    /** The id is empty if the shard does not tell it. */
    CompletableFuture<String> of(Key key) {
        Key route = key.anchor == null ? key : key.anchor;
        CompletableFuture<String> id = ids.get(route);
        if (id == null) {
            if (ids.size() >= MAX_KEYS) {
                ids.clear();
            }
            id = ask(route);
            ids.put(route, id);
        }
        return id;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next heartbeat asks again.
    void refresh() {
        for (Key route : ids.keySet()) {
            ask(route).thenAccept(id -> ids.replace(route, CompletableFuture.completedFuture(id)));
        }
    }

    /** The connection is new, so any shard may be. */
    void forget() {
        ids.clear();
    }

    private CompletableFuture<String> ask(Key route) {
        PendingReply info = new PendingReply(Request.SERVER_INFO.routedBy(route));
        node.submit(info);
        node.pipeline.flush();
        return info.handle((reply, failure) -> Replies.runId(reply));
    }
}
