package io.github.cacheclient.internal.lease;

import io.github.cacheclient.internal.redis.Request;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What stands in a key while it has no value. A lease says that someone is loading, and is worth waiting for. A marker
 * blocks nobody, and only fences a write-back. A write intent says that a transaction is committing, and
 * nothing can be stored over it. None is JSON, and no lease or marker is ever used twice.
 */
public final class Tokens {
    private static final String LEASE = "!lease:";
    private static final String MARKER = "!mark:";
    private static final String INTENT = "!intent:";
    private static final String BATCH = ":batch";
    private static final byte[] INTENT_BYTES = Request.bytes(INTENT);
    private static final byte[] LEASE_BYTES = Request.bytes(LEASE);
    private static final byte[] MARKER_BYTES = Request.bytes(MARKER);

    private final String instance;
    private final byte[] ownLease;
    private final AtomicLong sequence = new AtomicLong();

    public Tokens() {
        byte[] random = new byte[12];
        new SecureRandom().nextBytes(random);
        this.instance = HexFormat.of().formatHex(random) + ":";
        this.ownLease = Request.bytes(LEASE + instance);
    }

    String newLease(boolean batch) {
        return LEASE + instance + sequence.incrementAndGet() + (batch ? BATCH : "");
    }

    public String newMarker() {
        return MARKER + instance + sequence.incrementAndGet();
    }

    public boolean isOwnLease(byte[] content) {
        return startsWith(content, ownLease);
    }

    public static boolean isLease(byte[] content) {
        return startsWith(content, LEASE_BYTES);
    }

    public static boolean isMarker(byte[] content) {
        return startsWith(content, MARKER_BYTES);
    }

    public static boolean isToken(byte[] content) {
        return content.length > 0 && content[0] == '!' && (isLease(content) || isMarker(content) || isIntent(content));
    }

    /** Returns a name for one transaction among the holders of a write intent. */
    public String newHolder() {
        return instance + sequence.incrementAndGet();
    }

    /** Returns the write intent of a holder that no other writer has met. The script that writes it has the same text. */
    public static String soleIntent(String holder, long millis) {
        return INTENT + "1," + holder + "=" + millis;
    }

    public static boolean isIntent(byte[] content) {
        return startsWith(content, INTENT_BYTES);
    }

    /** Whether the lease's holder loads other ids in the same loader call. */
    public static boolean isBatch(String lease) {
        return lease.contains(BATCH);
    }

    private static boolean startsWith(byte[] content, byte[] start) {
        return content.length > start.length && Arrays.equals(content, 0, start.length, start, 0, start.length);
    }
}
