package io.github.cacheclient.internal.redis;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One command or script call. Immutable, so it can be sent again. Its first key decides the node. */
public final class Request {
    public static final String GET = "GET";

    public final String command;
    public final @Nullable Script script;
    public final @Nullable Key key;
    public final byte[][] args;

    /** About how many bytes it moves, out and back. */
    public final int weight;

    /** Whether it was made by {@link #get}. */
    public final boolean shareable;

    private Request(String command, @Nullable Script script, int replyBytes, Object... parts) {
        this.command = command;
        this.script = script;
        this.key = parts.length > 0 && parts[0] instanceof Key first ? first : null;
        this.args = new byte[parts.length][];
        int total = replyBytes;
        for (int i = 0; i < parts.length; i++) {
            args[i] = bytes(parts[i]);
            total += args[i].length;
        }
        this.weight = total;
        this.shareable = replyBytes > 0;
    }

    /** A command whose arguments are keys, byte arrays, or anything else as text. */
    public static Request of(String command, Object... args) {
        return new Request(command, null, 0, args);
    }

    public static Request of(Script script, Object... keysThenArgs) {
        return new Request("EVALSHA", script, 0, keysThenArgs);
    }

    /** A read that may go out in an MGET with others. It then finds nothing in a key of another type. */
    public static Request get(Key key, int expectedBytes) {
        return new Request(GET, null, Math.max(1, expectedBytes), key);
    }

    /** Whether it does the same to two keys, and may do so to the second and then to the first. */
    public boolean isDivisible() {
        return (script == Script.EVICT || script == Script.FILTER_ADD) && !Arrays.equals(args[0], args[1]);
    }

    /** A divisible request for one of its keys. */
    public Request onlyFor(int keyIndex) {
        Object[] parts = Arrays.copyOf(args, args.length, Object[].class);
        Arrays.fill(parts, 0, 2, new Key(args[keyIndex]));
        return new Request(command, script, 0, parts);
    }

    public static byte[] bytes(Object part) {
        if (part instanceof Key key) {
            return key.bytes;
        }
        return part instanceof byte[] raw ? raw : part.toString().getBytes(StandardCharsets.UTF_8);
    }
}
