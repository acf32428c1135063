package io.github.cacheclient.boot.springcache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Spring's caches take a key of any length, such as a long list of ids, and the client does not. */
final class LongIds {
    /** The client's limit on a whole key, less room for a prefix and a tenant. */
    private static final int MAX_BYTES = 3_800;

    private static final String HASHED = "~(sha256:";

    private LongIds() {}

    /** Returns the id, or its hash if it is too long. One that looks like a hash is hashed too, so that none collide. */
    static Object shortened(Object id) {
        String text = id.toString();
        boolean fits = text.length() <= MAX_BYTES / 3 || text.getBytes(UTF_8).length <= MAX_BYTES;
        if (fits && !text.startsWith(HASHED)) {
            return id;
        }
        ByteBuffer characters = ByteBuffer.allocate(text.length() * Character.BYTES);
        characters.asCharBuffer().put(text);
        try {
            return HASHED
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(characters.array())) + ")";
        } catch (NoSuchAlgorithmException everyJdkHasIt) {
            throw new IllegalStateException(everyJdkHasIt);
        }
    }
}
