package io.github.cacheclient.internal.local;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut to the entries whose ids are whole numbers. A local hit spends half its time waiting for memory, and this
 * takes one load where a hash map takes four. Each id has one slot, and an entry that loses it is still in its tier.
 *
 * <p>The tier changes an id's slot only while it holds that id's lock, so the index never has an entry that the tier has
 * dropped.
 */
final class NumberIndex {
    private static final int MAX_SLOTS = 1 << 18;

    private final AtomicReferenceArray<LocalTier.@Nullable Entry> slots;
    private final int mask;

    NumberIndex(long mostEntries) {
        this.slots = new AtomicReferenceArray<>(Integer.highestOneBit((int) Math.min(mostEntries + 1, MAX_SLOTS)));
        this.mask = slots.length() - 1;
    }

    LocalTier.@Nullable Entry get(long id) {
        LocalTier.Entry entry = slots.get(slotOf(id));
        return entry != null && entry.number == id ? entry : null;
    }

    void add(LocalTier.Entry entry) {
        slots.set(slotOf(entry.number), entry);
    }

    void remove(LocalTier.@Nullable Entry entry) {
        if (entry != null) {
            slots.compareAndSet(slotOf(entry.number), entry, null);
        }
    }

    /** Folds the high bits in, since generated ids often differ only there. */
    private int slotOf(long id) {
        int hash = Long.hashCode(id);
        return (hash ^ (hash >>> 16)) & mask;
    }
}
