package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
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
 *
 * <p>Once delivery works, each canary follows a renewal of the instance's {@link Membership}, and writers' signals are
 * answered as they arrive.
 */
public final class Tracking {
    private static final long CANARY_NANOS = Duration.ofMillis(250).toNanos();
    private static final long PROOF_NANOS = LocalTierKeys.PROOF.toNanos();
    private static final long CANARY_TTL_MILLIS = 10_000;

    private final Address address;
    private final Wire wire;
    private final NodeContext context;
    private final Invalidations listener;
    private final LoggedCondition trouble;
    private final Membership membership;

    /** The prefixes that the subscription is for. */
    private volatile List<Key> covered = List.of();

    /** Whether the last canary was announced. Writers must not wait for an instance that cannot hear them. */
    private volatile boolean delivers;

    /** Whether the last canary came too soon after joining to count, so that the next should not wait. */
    private volatile boolean joining;

    private volatile long provenUntil = System.nanoTime();
    private volatile long sentAt = provenUntil - PROOF_NANOS;
    private volatile boolean awaitingReply;
    private volatile boolean awaitingPush;
    private volatile boolean subscribed;
    private volatile boolean ended;
    private volatile String canaryValue = "";

    /** @param proxied whether a proxy would hang up on the command that turns tracking on */
    Tracking(Node node, Wire wire, NodeContext context, boolean proxied) {
        this.address = node.address;
        this.membership = new Membership(
                context.localTierKeys(), () -> context.reports().get().homes().homeOf(node));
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

    /** Says whether writes to the key are announced. */
    public boolean covers(Key key) {
        for (Key prefix : covered) {
            if (key.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    void tick(long now) {
        if (ended || awaitingReply) {
            return;
        }
        List<Key> wanted = listener.prefixes();
        if (subscribed && !wanted.equals(covered)) {
            provenUntil = now;
            subscribed = false;
            membership.lapse();
        } else if (now - sentAt < (awaitingPush ? PROOF_NANOS : joining ? 0 : CANARY_NANOS)) {
            return;
        }
        if (awaitingPush && subscribed) {
            delivers = false;
            listener.invalidateAll();
            trouble.start("client tracking delivers nothing; it needs RESP3, and no proxy in between");
        }
        sentAt = now;
        awaitingReply = true;
        awaitingPush = true;
        try {
            wire.connection.send(
                    !subscribed
                            ? subscription(wanted)
                            : delivers ? List.of(renewal(now), canary()) : List.of(canary()));
        } catch (Throwable cutShort) {
            wire.fault = Wire.ERROR;
            throw cutShort;
        }
    }

    /** Takes the proof back, because the server announces no eviction that it refuses. It is called in place of a tick. */
    void suspend(long now) {
        provenUntil = now;
    }

    private Connection.Call renewal(long now) {
        Request renewal = membership.renewal(now, covered);
        return new Connection.Call(renewal, false, (reply, failure) -> {
            if (failure == null) {
                membership.renewed(now, reply);
                return;
            }
            membership.lapse();
            noteRefusal(renewal, failure);
        });
    }

    private static Connection.Call unheeded(Request request) {
        return new Connection.Call(request, false, (reply, failure) -> {});
    }

    private void noteRefusal(Request request, RedisFailure failure) {
        if (!failure.outcomeUnknown() && !failure.is("MOVED") && !failure.is("ASK")) {
            trouble.start(request + " was refused: " + failure.reason());
        }
    }

    /** Redis takes no prefix that overlaps one which it has, so tracking is turned off first. */
    private List<Connection.Call> subscription(List<Key> wanted) {
        List<Key> prefixes = new ArrayList<>(wanted);
        prefixes.add(context.localTierKeys().signals);
        prefixes.add(context.canaryPrefix());
        List<Object> args = new ArrayList<>(List.of("TRACKING", "ON", "BCAST"));
        for (Key prefix : prefixes) {
            // Redis refuses prefixes that overlap, and the shorter one covers both.
            if (prefixes.stream().noneMatch(other -> !other.equals(prefix) && prefix.startsWith(other))) {
                args.addAll(List.of("PREFIX", prefix));
            }
        }
        return List.of(
                unheeded(Request.of("CLIENT", "TRACKING", "OFF")), call(Request.of("CLIENT", args.toArray()), reply -> {
                    covered = wanted;
                    subscribed = true;
                    awaitingPush = false;
                    sentAt = System.nanoTime() - CANARY_NANOS;
                }));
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
                } else {
                    noteRefusal(request, failure);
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
        List<Key> signals = new ArrayList<>(0);
        for (Object bytes : keys) {
            Key key = new Key((byte[]) bytes);
            if (key.startsWith(context.localTierKeys().signals)) {
                signals.add(key);
            } else if (!key.startsWith(context.canaryPrefix())) {
                listener.invalidate(key);
            } else if (awaitingPush
                    && !awaitingReply
                    && key.equals(context.canary().apply(address))) {
                prove();
            }
        }
        for (Key signal : signals) {
            Request answer = membership.acknowledgement(signal);
            if (answer != null) {
                wire.connection.send(List.of(unheeded(answer)));
            }
        }
    }

    private void prove() {
        boolean counts = membership.wasKnownAt(sentAt);
        joining = !counts && (!delivers || membership.isListed());
        delivers = true;
        if (counts) {
            if (!proven(System.nanoTime())) {
                listener.invalidateAll();
            }
            provenUntil = sentAt + PROOF_NANOS;
            trouble.end();
        }
        awaitingPush = false;
    }

    /** Stops serving for good, and returns the request that tells writers so; null if they have never heard of it. */
    @Nullable
    Request leave() {
        end();
        return delivers ? membership.renewal(0, List.of()) : null;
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
