package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives each master a name that outlasts a failover, and on which all instances agree: its lowest Cluster slot. A key of
 * which each master has one is put in that slot.
 */
final class HomeSlots {
    /** The home of the one master outside a Cluster. */
    private static final int ONLY = Key.SLOTS;

    /** The routes that this was worked out from. */
    final @Nullable Node[] owners;

    private final Map<Node, BitSet> slots = new HashMap<>();
    private final Map<Node, Integer> homes = new HashMap<>();

    HomeSlots(@Nullable Node[] owners) {
        this.owners = owners;
        for (int slot = 0; slot < owners.length; slot++) {
            Node owner = owners[slot];
            if (owner != null) {
                homes.putIfAbsent(owner, owners.length == 1 ? ONLY : slot);
                slots.computeIfAbsent(owner, unused -> new BitSet())
                        .set(slot, owners.length == 1 ? Key.SLOTS : slot + 1);
            }
        }
    }

    /** Returns -1 for a node that owns no slot. */
    int homeOf(@Nullable Node node) {
        return homes.getOrDefault(node, -1);
    }

    BitSet slotsOf(Node node) {
        return slots.getOrDefault(node, new BitSet());
    }

    /** Returns the key of that name on the master with that home. */
    static Key keyAt(Key name, int home) {
        return home == ONLY ? name : name.plus(Keys.tag(home));
    }
}
