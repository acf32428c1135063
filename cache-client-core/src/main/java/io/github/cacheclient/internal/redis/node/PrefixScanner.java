package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Carries out a {@link PrefixClear} with SCAN, master by master. */
final class PrefixScanner {
    private static final int PAGE = 1_000;

    private final Router router;
    private final EvictionQueue queue;

    PrefixScanner(Router router, EvictionQueue queue) {
        this.router = router;
        this.queue = queue;
    }

    /** Clears the masters of {@code slots}, leaves in it those that could not be cleared, and counts the keys removed. */
    long clear(PrefixClear clear, BitSet slots) {
        router.nodes().forEach(node -> node.refusals.noteScanNeeded());
        Node[] owners = router.owners();
        Map<Node, BitSet> shares = new HashMap<>();
        slots.stream().filter(slot -> owners.length > 0).forEach(slot -> {
            Node owner = owners[slot % owners.length];
            if (owner != null && owner.isUp() && !owner.isProxied()) {
                shares.computeIfAbsent(owner, unused -> new BitSet()).set(slot);
            }
        });
        shares.forEach((node, share) -> node.recent.add(() -> {
            // A clear that can never be replayed would hold its prefix back for good.
            if (node.refusals.ofScan() == null) {
                queue.addRegardless(clear, share);
            }
        }));
        long removed = 0;
        // A key that migrates to a master just scanned escapes one pass, but not two.
        for (int pass = router.isCluster() ? 2 : 1; pass > 0; pass--) {
            for (Node node : List.copyOf(shares.keySet())) {
                try {
                    removed += clear(node, clear);
                } catch (RedisFailure e) {
                    shares.remove(node);
                }
            }
        }
        shares.values().forEach(slots::andNot);
        return removed;
    }

    private long clear(Node node, PrefixClear clear) {
        List<byte[]> patterns = clear.patterns();
        long removed = 0;
        for (byte[] sideKeys : patterns.subList(0, patterns.size() - 1)) {
            removed += delete(node, sideKeys, key -> false);
        }
        return removed + delete(node, patterns.get(patterns.size() - 1), clear::spares);
    }

    private long delete(Node node, byte[] pattern, Predicate<Key> spared) {
        long removed = 0;
        String cursor = "0";
        do {
            List<?> page = scan(node, cursor, pattern);
            cursor = Replies.text(page.get(0));

            List<PendingReply> deletes = new ArrayList<>();
            for (Object found : page.subList(1, page.size())) {
                Key key = new Key((byte[]) found);
                if (!spared.test(key)) {
                    // The script spares the write intents of transactions that are committing.
                    PendingReply delete = new PendingReply(
                            node.refusals.ofScripts() ? Request.of("DEL", key) : Request.of(Script.EVICT, key, key));
                    node.submit(delete);
                    deletes.add(delete);
                }
            }
            node.pipeline.flush();
            for (PendingReply delete : deletes) {
                removed += Replies.number(PendingReply.resultOf(delete));
            }
        } while (!cursor.equals("0"));
        return removed;
    }

    private static List<?> scan(Node node, String cursor, byte[] pattern) {
        PendingReply scan =
                new PendingReply(Request.of("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE, "TYPE", "string"));
        node.submit(scan);
        node.pipeline.flush();
        try {
            List<?> page = Replies.list(PendingReply.resultOf(scan));
            node.refusals.noteScan(null);
            return page;
        } catch (RedisFailure e) {
            if (e.deniesCommand()) {
                node.refusals.noteScan(e);
            }
            throw e;
        }
    }
}
