package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Address;
import io.github.cacheclient.internal.redis.driver.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Client tracking on one connection, and the proof that it delivers.
 *
 * <p>Invalidations share the connection with the reads, so they arrive in order with them, and end with it. Tracking can be
 * accepted and still deliver nothing, so a canary key is written four times a second. Its invalidation proves that
 * every write before it has been announced, and that proof lasts one second from the sending. The canary's previous
 * value exposes a SWAPDB, which announces nothing.
 */
public final class Tracking {
    private static final long CANARY_NANOS = Duration.ofMillis(250).toNanos();
    private static final long PROOF_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long CANARY_TTL_MILLIS = 10_000;

    private final Address address;
    private final Wire wire;
    private final NodeContext context;
    private final Invalidations listener;
    private final LoggedCondition trouble;
    private volatile long provenUntil = System.nanoTime();
    private volatile long sentAt = provenUntil - PROOF_NANOS;
    private volatile boolean awaitingReply;
    private volatile boolean awaitingPush;
    private volatile boolean subscribed;
    private volatile boolean ended;
    private volatile String canaryValue = "";

    /** @param proxied whether a proxy would hang up on the command that turns tracking on */
    Tracking(Address address, Wire wire, NodeContext context, boolean proxied) {
        this.address = address;
        this.wire = wire;
        this.context = context;
        this.listener = Objects.requireNonNull(context.invalidations());
        this.trouble = new LoggedCondition(
                "The local tier is bypassed for Redis at " + address,
                "Reads go to Redis.",
                "The local tier serves again for Redis at " + address + ".");
        if (proxied) {
            ended = true;
            trouble.start("the proxy in front of it has no client tracking");
        } else if (!wire.connection.onInvalidation(this::onPush)) {
            ended = true;
            trouble.start("client tracking needs the Lettuce driver");
        }
    }

    /** Whether every write until less than a second ago has been announced. */
    public boolean proven(long now) {
        return provenUntil - now > 0 && !ended && wire.fault == null;
    }

    void tick(long now) {
        long waited = now - sentAt;
        if (ended || awaitingReply || waited < (awaitingPush ? PROOF_NANOS : CANARY_NANOS)) {
            return;
        }
        if (awaitingPush && subscribed) {
            listener.invalidateAll();
            trouble.start("client tracking delivers nothing; it needs RESP3, and no proxy in between");
        }
        sentAt = now;
        awaitingReply = true;
        awaitingPush = true;
        try {
            wire.connection.send(List.of(subscribed ? canary() : subscription()));
        } catch (Throwable cutShort) {
            wire.fault = Wire.ERROR;
            throw cutShort;
        }
    }

    /** Takes the proof back, because the server announces no eviction that it refuses. It is called in place of a tick. */
    void suspend(long now) {
        provenUntil = now;
    }

    private Connection.Call subscription() {
        List<Key> prefixes = new ArrayList<>(listener.prefixes());
        prefixes.add(context.canaryPrefix());
        List<Object> args = new ArrayList<>(List.of("TRACKING", "ON", "BCAST"));
        for (Key prefix : prefixes) {
            // Redis refuses prefixes that overlap, and the shorter one covers both.
            if (prefixes.stream().noneMatch(other -> !other.equals(prefix) && prefix.startsWith(other))) {
                args.addAll(List.of("PREFIX", prefix));
            }
        }
        return call(Request.of("CLIENT", args.toArray()), reply -> {
            subscribed = true;
            awaitingPush = false;
            sentAt = System.nanoTime() - CANARY_NANOS;
        });
    }

    private Connection.Call canary() {
        String value = Long.toString(sentAt);
        return call(
                Request.of("SET", context.canary().apply(address), value, "PX", CANARY_TTL_MILLIS, "GET"), reply -> {
                    if (!Replies.text(reply).equals(canaryValue)) {
                        listener.invalidateAll();
                    }
                    canaryValue = value;
                });
    }

    private Connection.Call call(Request request, Consumer<@Nullable Object> onReply) {
        return new Connection.Call(request, false, (reply, failure) -> {
            try {
                if (failure == null) {
                    onReply.accept(reply);
                } else if (!failure.outcomeUnknown() && !failure.is("MOVED") && !failure.is("ASK")) {
                    trouble.start(request + " was refused: " + failure.reason());
                }
            } catch (Throwable cutShort) {
                wire.fault = Wire.ERROR;
            }
            awaitingReply = false;
        });
    }

    private void onPush(List<?> keys) {
        try {
            announce(keys);
        } catch (Throwable cutShort) {
            // An invalidation has been lost, so nothing that was read on this connection may be served again.
            wire.fault = Wire.ERROR;
        }
    }

    private void announce(List<?> keys) {
        if (keys.isEmpty()) {
            listener.invalidateAll();
        }
        for (Object bytes : keys) {
            Key key = new Key((byte[]) bytes);
            if (!key.startsWith(context.canaryPrefix())) {
                listener.invalidate(key);
            } else if (awaitingPush && !awaitingReply) {
                if (!proven(System.nanoTime())) {
                    listener.invalidateAll();
                }
                provenUntil = sentAt + PROOF_NANOS;
                awaitingPush = false;
                trouble.end();
            }
        }
    }

    void end() {
        ended = true;
        listener.invalidateAll();
    }

    @Nullable
    String problem() {
        String known = trouble.problem();
        return known != null || proven(System.nanoTime())
                ? known
                : "Redis at " + address + " has not proven that it delivers invalidations";
    }
}
