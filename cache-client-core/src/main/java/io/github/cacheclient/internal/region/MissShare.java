package io.github.cacheclient.internal.region;

/** How many of a prefix's recent looks in Redis found the key empty. Updates race, since any recent figure will do. */
public final class MissShare {
    private static final int ALL = 1 << 16;

    /** About this many looks count as recent. */
    private static final int RECENT = 32;

    /** A round trip is worth about this many commands that turn out to be needless. */
    private static final int NEEDLESS_CLAIMS = 8;

    private int share;

    public void note(boolean empty) {
        int before = share;
        // The share falls to exactly zero, so that hits stop writing to a field that all cores read.
        if (empty) {
            share = before + (ALL - before) / RECENT;
        } else if (before > 0) {
            share = before - before / RECENT - 1;
        }
    }

    /** Says whether a read of so many keys will probably miss, and would not claim many of them in vain. */
    public boolean favoursClaiming(int keys) {
        int now = share;
        return now >= (keys == 1 ? ALL / 2 : ALL / 4) && (long) keys * (ALL - now) <= (long) NEEDLESS_CLAIMS * ALL;
    }
}
