package io.github.cacheclient.internal.redis;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;

/**
 * A Lua script. Each of the constants is documented in its file.
 *
 * <p>Scripts name commands by literals and keys by literal {@code KEYS[n]}, which some proxies require. They have no
 * shebang, which fails on Redis 6.2 and out of memory.
 */
public final class Script {
    public static final Script STORE = read("store", 2, ReplyShape.NUMBER);
    public static final Script PUT = read("put", 2, ReplyShape.NUMBER);
    public static final Script EVICT = read("evict", 2, ReplyShape.NUMBER);

    /** This is {@link #EVICT} with the arguments that place a write intent. Its two keys cannot be dealt with apart. */
    public static final Script INTEND = read("evict", 2, ReplyShape.NUMBER);

    public static final Script TAG_VERSION = read("tag_version", 1, ReplyShape.LIST);
    public static final Script ROSTER_READ = read("roster_read", 1, ReplyShape.LIST);
    public static final Script ROSTER_UPDATE = read("roster_update", 1, ReplyShape.NUMBER);
    public static final Script SIGNAL = read("signal", 1, ReplyShape.NUMBER);
    public static final Script DELETE_IF = read("delete_if", 1, ReplyShape.NUMBER);
    public static final Script EXPIRE_IF = read("expire_if", 1, ReplyShape.NUMBER);
    public static final Script HEARTBEAT = read("heartbeat", 1, ReplyShape.TEXT);
    public static final Script FILTER_CHECK = read("filter_check", 1, ReplyShape.NUMBER);
    public static final Script FILTER_ADD = read("filter_add", 2, ReplyShape.NUMBER);
    public static final Script FILTER_UPLOAD = read("filter_upload", 1, ReplyShape.NUMBER);
    public static final Script FILTER_SWAP = read("filter_swap", 3, ReplyShape.NUMBER);

    private static final Pattern KEY = Pattern.compile("KEYS\\[(\\d+)]");

    /** The scripts that run one command, of which there is one for each form of a command that the client uses. */
    private static final Map<String, Script> CALLS = new ConcurrentHashMap<>();

    public final int keyCount;
    public final String source;
    public final String sha;
    public final ReplyShape replyShape;
    private final String name;
    private volatile @Nullable Script withRoutingKey;

    private Script(String name, int keyCount, ReplyShape replyShape, String source) {
        this.name = name;
        this.keyCount = keyCount;
        this.replyShape = replyShape;
        this.source = source;
        try {
            this.sha =
                    HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(Request.bytes(source)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Script read(String name, int keyCount, ReplyShape replyShape) {
        String path = "io/github/cacheclient/lua/" + name + ".lua";
        try (InputStream file = new ClassPathResource(path, Script.class.getClassLoader()).getInputStream()) {
            return new Script("the script " + name + ".lua", keyCount, replyShape, Replies.text(file.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The script that runs one command with {@code argumentCount} arguments, the first of which may be a key. */
    static Script calling(String command, boolean hasKey, int argumentCount) {
        int keyCount = hasKey ? 1 : 0;
        StringBuilder call = new StringBuilder("return redis.call('" + command + (hasKey ? "', KEYS[1]" : "'"));
        for (int argument = 1; argument <= argumentCount - keyCount; argument++) {
            call.append(", ARGV[").append(argument).append(']');
        }
        return CALLS.computeIfAbsent(
                call + ")", source -> new Script(command, keyCount, ReplyShape.of(command), source));
    }

    /** The script that runs MGET on its keys. Lua takes no more than about 250 arguments in a call. */
    public static Script readingAll(int keyCount) {
        String keys = IntStream.rangeClosed(1, keyCount)
                .mapToObj(key -> ", KEYS[" + key + "]")
                .collect(Collectors.joining());
        return CALLS.computeIfAbsent(
                "return redis.call('MGET'" + keys + ")",
                source -> new Script("MGET", keyCount, ReplyShape.LIST, source));
    }

    /** The same script with one more key in front of its own, which only decides where it runs. */
    Script withRoutingKey() {
        Script routed = withRoutingKey;
        if (routed == null) {
            String shifted =
                    KEY.matcher(source).replaceAll(key -> "KEYS[" + (Integer.parseInt(key.group(1)) + 1) + "]");
            routed = new Script(name, keyCount + 1, replyShape, shifted);
            withRoutingKey = routed;
        }
        return routed;
    }

    @Override
    public String toString() {
        return name;
    }
}
