package io.github.cacheclient.internal.redis;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One command or script call. Immutable, so it can be sent again. Its first key decides the node. */
public final class Request {
    public static final String GET = "GET";

    public static final Request SERVER_INFO = of("INFO", "server");

    /** The slowest upload that is not taken for a silent server: 2 MB a second. */
    private static final long NANOS_PER_BYTE = 500;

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

    /** The same request as a script whose first key is {@code route}, so that it runs on the server of that key. */
    public Request routedBy(Key route) {
        Object[] parts = new Object[args.length + 1];
        parts[0] = route;
        System.arraycopy(args, 0, parts, 1, args.length);
        return of(asScript().withRoutingKey(), parts);
    }

    /** The script that does what this request does, given the same arguments. */
    public Script asScript() {
        return script != null ? script : Script.calling(command, key != null, args.length);
    }

    public ReplyShape replyShape() {
        return script != null ? script.replyShape : ReplyShape.of(command);
    }

    /** How much longer than the timeout its reply may take, because its own bytes must reach Redis first. */
    public long uploadNanos() {
        return shareable ? 0 : uploadNanos(weight);
    }

    public static long uploadNanos(long bytes) {
        return bytes * NANOS_PER_BYTE;
    }

    /** Whether deleting its two keys does all that it must. A filter that is gone lets every id through. */
    public boolean isRemoval() {
        return script == Script.EVICT || script == Script.FILTER_ADD;
    }

    /** Whether it does the same to two keys, and may do so to the second and then to the first. */
    public boolean isDivisible() {
        return isRemoval() && !Arrays.equals(args[0], args[1]);
    }

    /** A divisible request for one of its keys. */
    public Request onlyFor(int keyIndex) {
        Object[] parts = Arrays.copyOf(args, args.length, Object[].class);
        Arrays.fill(parts, 0, 2, new Key(args[keyIndex]));
        return new Request(command, script, 0, parts);
    }

    /** Names the command and the key, and never a value. */
    @Override
    public String toString() {
        return (script == null ? command : script.toString()) + (key == null ? "" : " on key " + key);
    }

    public static byte[] bytes(Object part) {
        if (part instanceof Key key) {
            return key.bytes;
        }
        return part instanceof byte[] raw ? raw : part.toString().getBytes(StandardCharsets.UTF_8);
    }
}
