package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One check of a connection and its server, which leaves no key behind.
 *
 * <p>A DEL shows whether the server takes evictions. A script tells its clock, and echoes a nonce, which proves that
 * replies still reach the requests that they answer. It is a script because proxies refuse ECHO.
 */
final class Heartbeat {
    final Wire wire;

    /** The DEL of a key of the client's own. */
    final PendingReply ownDelete;

    /** The DEL of a key that the user may be expected to reach. */
    final PendingReply delete;

    final PendingReply script;
    final @Nullable PendingReply info;
    private final String nonce = UUID.randomUUID() + ":";

    /** @param substitute a scratch key under an application's prefix, if the client's own keys are refused */
    Heartbeat(Wire wire, Key ownKey, @Nullable Key substitute, boolean withInfo) {
        this.wire = wire;
        this.ownDelete = new PendingReply(Request.of("DEL", ownKey));
        this.delete = substitute == null ? ownDelete : new PendingReply(Request.of("DEL", substitute));
        this.script = new PendingReply(Request.of(Script.HEARTBEAT, delete.key(), nonce));
        this.info = withInfo ? new PendingReply(Request.SERVER_INFO) : null;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A check that an error cuts short is made by the next heartbeat.
    Heartbeat send(Pipeline pipeline, ServerClock clock) {
        script.thenRun(() -> check(clock));
        pipeline.sendAhead(wire, replies());
        return this;
    }

    /** Ends the wire unless the script's reply is its own, and otherwise takes the server's time from it. */
    void check(ServerClock clock) {
        if (script.failure() != null) {
            return;
        }
        String text = Replies.text(script.join());
        if (!text.startsWith(nonce)) {
            wire.fault = Wire.OUT_OF_STEP;
        } else if (text.length() > nonce.length()) {
            clock.observe(Long.parseLong(text.substring(nonce.length())), script.madeAt);
        }
    }

    List<PendingReply> replies() {
        return Stream.concat(Stream.of(ownDelete, delete, script), Stream.ofNullable(info))
                .distinct()
                .toList();
    }

    boolean isAnswered() {
        return replies().stream().allMatch(PendingReply::isDone);
    }
}
