package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Carries out a {@link PrefixClear} with SCAN, master by master. */
final class PrefixScanner {
    private static final int PAGE = 1_000;

    private final Router router;
    private final EvictionQueue backlog;

    PrefixScanner(Router router, EvictionQueue backlog) {
        this.router = router;
        this.backlog = backlog;
    }

    /** Sweeps the masters of {@code slots}, leaves in it those that could not be swept, and counts the keys removed. */
    long sweep(PrefixClear sweep, BitSet slots) {
        Node[] owners = router.owners();
        Map<Node, BitSet> shares = new HashMap<>();
        slots.stream().filter(slot -> owners.length > 0).forEach(slot -> {
            Node owner = owners[slot % owners.length];
            if (owner != null && owner.isUp()) {
                shares.computeIfAbsent(owner, unused -> new BitSet()).set(slot);
            }
        });
        shares.forEach((node, share) -> node.recent.add(() -> backlog.addRegardless(sweep, share)));
        long removed = 0;
        // A key that migrates to a master just swept escapes one pass, but not two.
        for (int pass = router.isCluster() ? 2 : 1; pass > 0; pass--) {
            for (Node node : List.copyOf(shares.keySet())) {
                try {
                    for (byte[] pattern : sweep.patterns()) {
                        removed += sweep(node, pattern, sweep);
                    }
                } catch (RedisFailure e) {
                    shares.remove(node);
                }
            }
        }
        shares.values().forEach(slots::andNot);
        return removed;
    }

    private long sweep(Node node, byte[] pattern, PrefixClear sweep) {
        long removed = 0;
        String cursor = "0";
        do {
            PendingReply scan =
                    new PendingReply(Request.of("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE, "TYPE", "string"));
            node.submit(scan);
            node.pipeline.flush();
            List<?> page = Replies.list(PendingReply.resultOf(scan));
            cursor = Replies.text(page.get(0));

            List<PendingReply> unlinks = new ArrayList<>();
            for (Object found : page.subList(1, page.size())) {
                Key key = new Key((byte[]) found);
                if (!sweep.spares(key)) {
                    PendingReply unlink = new PendingReply(Request.of("UNLINK", key));
                    node.submit(unlink);
                    unlinks.add(unlink);
                }
            }
            node.pipeline.flush();
            for (PendingReply unlink : unlinks) {
                removed += Replies.number(PendingReply.resultOf(unlink));
            }
        } while (!cursor.equals("0"));
        return removed;
    }
}
